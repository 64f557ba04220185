//! A system tray on the test's session bus, as a desktop's panel provides one.

use std::collections::HashMap;

use reprise_testbed::desktop::Desktop;
use reprise_tests::patiently;
use tokio::sync::watch;
use zbus::message::Header;
use zbus::zvariant::{OwnedObjectPath, OwnedValue, Value};
use zbus::{Connection, Proxy, connection, interface};

/// The program's name on the bus, and the path of its icon.
type Icon = Option<(String, String)>;
type MenuEntry = (i32, HashMap<String, OwnedValue>, Vec<OwnedValue>);

struct Watcher(watch::Sender<Icon>);

#[interface(name = "org.kde.StatusNotifierWatcher")]
impl Watcher {
    fn register_status_notifier_item(&self, path: String, #[zbus(header)] header: Header<'_>) {
        self.0.send_replace(Some((header.sender().unwrap().to_string(), path)));
    }

    #[zbus(property)]
    fn is_status_notifier_host_registered(&self) -> bool {
        true
    }
}

pub struct Tray {
    bus: Connection,
    icon: watch::Receiver<Icon>,
}

impl Tray {
    pub async fn on(desktop: &Desktop) -> Self {
        let (registered, icon) = watch::channel(None);
        let bus = connection::Builder::address(desktop.bus_address.as_str())
            .and_then(|bus| bus.serve_at("/StatusNotifierWatcher", Watcher(registered)))
            .and_then(|bus| bus.name("org.kde.StatusNotifierWatcher"));
        Self { bus: bus.unwrap().build().await.unwrap(), icon }
    }

    /// Chooses from the menu of Reprise's icon.
    pub async fn choose(&mut self, label: &str) {
        let icon = patiently("the icon", self.icon.wait_for(Option::is_some)).await.unwrap().clone();
        let (program, path) = icon.unwrap();
        let icon = Proxy::new(&self.bus, program.clone(), path, "org.kde.StatusNotifierItem").await.unwrap();
        let path: OwnedObjectPath = icon.get_property("Menu").await.unwrap();
        let menu = Proxy::new(&self.bus, program, path, "com.canonical.dbusmenu").await.unwrap();
        let (_, (_, _, entries)): (u32, MenuEntry) = menu.call("GetLayout", &(0, -1, vec!["label"])).await.unwrap();
        let mut entries = entries.into_iter().map(|entry| MenuEntry::try_from(entry).unwrap());
        let is_wanted = |(_, properties, _): &MenuEntry| properties.get("label").is_some_and(|it| **it == label.into());
        let (id, ..) = entries.find(is_wanted).unwrap_or_else(|| panic!("the menu has no “{label}”"));
        menu.call_noreply("Event", &(id, "clicked", Value::from(0), 0u32)).await.unwrap();
    }

    pub async fn vanish(self) {
        self.bus.close().await.unwrap();
    }
}
