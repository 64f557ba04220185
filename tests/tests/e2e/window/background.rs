//! Life without the window: the tray, quitting, a second start, starting at login, and the remembered size.

use std::fs;
use std::net::TcpListener;

use reprise_client::Client;
use reprise_model::{ConnectionSettings, Paging, RunFilter, RunStatus, Secret, ShopifyConnection};
use reprise_testbed::desktop::{Desktop, TOKEN};
use reprise_tests::{CLIENT_SECRET, Destination, Reply, ReservedPort, Rig, SHOP, patiently, until};
use serde_json::json;
use tokio::net::TcpStream;
use tokio::process::{Child, Command};
use tokio_util::sync::CancellationToken;

use crate::window::rig::driver::Window;
use crate::window::rig::tray::Tray;
use crate::window::rig::x11::Screen;

/// The program by itself, with no WebDriver, on a named data folder.
struct Laptop {
    screen: Screen,
    port: ReservedPort,
    engine: Client,
    crm: Destination,
    desktop: Desktop,
}

impl Laptop {
    async fn new() -> Self {
        let desktop = Desktop::start();
        let port = ReservedPort::take();
        let engine = Client::remote(&format!("http://{}", port.address()), TOKEN).unwrap();
        Self { screen: Screen::of(&desktop), port, engine, crm: Destination::start().await, desktop }
    }

    fn command(&self) -> Command {
        let mut command = self.desktop.program();
        command.arg("--data").arg(self.desktop.home().join("data"));
        command.args(["--listen", &self.port.address().to_string(), "--allow-host", "127.0.0.1"]);
        command
    }

    async fn start(&self, command: &mut Command) -> Child {
        let program = command.spawn().unwrap();
        until("the engine", async || self.engine.identity().await.ok()).await;
        program
    }

    /// Each order then goes to the CRM, and on to the warehouse.
    async fn set_up(&self) {
        let client_secret = Some(Secret::new(CLIENT_SECRET));
        let store = ShopifyConnection { shop: SHOP.to_owned(), client_secret, ..ShopifyConnection::default() };
        self.engine.save_connection("store", &ConnectionSettings::Shopify(store)).await.unwrap();
        let step = |id| {
            json!({ "id": id, "kind": "http_request", "method": "POST", "url": self.crm.url(&format!("/{id}")),
                    "json": { "order": "{{ event.id }}" } })
        };
        let trigger = json!({ "kind": "shopify_webhook", "topic": "orders/create" });
        let file =
            json!({ "format": 1, "name": "Orders", "trigger": trigger, "steps": [step("crm"), step("warehouse")] });
        self.engine.publish("orders", file.to_string()).await.unwrap();
    }

    async fn deliver(&self, order: u32) {
        let request = Rig::delivery(self.port.address(), CLIENT_SECRET, &order.to_string(), json!({ "id": order }));
        request.send().await.unwrap().error_for_status().unwrap();
    }

    async fn reaches(&self, path: &str, times: usize) {
        until(path, async || (self.crm.hits(path) >= times).then_some(())).await;
    }
}

async fn ends_well(mut program: Child) {
    assert!(patiently("the program to end", program.wait()).await.unwrap().success());
}

#[tokio::test]
async fn orders_are_handled_from_the_tray_and_quitting_lets_an_open_try_finish() {
    let laptop = Laptop::new().await;
    let Laptop { screen, desktop, crm, .. } = &laptop;
    let (mut tray, notifications) = (Tray::on(desktop).await, desktop.watch_notifications().await);
    let program = laptop.start(&mut laptop.command()).await;
    laptop.set_up().await;

    screen.close_the_window().await;
    screen.shows_nothing().await;
    notifications.include("Reprise is still running").await;
    laptop.deliver(1).await;
    laptop.reaches("/warehouse", 1).await;

    tray.choose("Open Reprise").await;
    screen.close_the_window().await;
    screen.shows_nothing().await;
    ends_well(laptop.command().spawn().unwrap()).await;
    screen.shows_the_window().await;

    let released = CancellationToken::new();
    crm.script("/crm", [Reply::from(201).held_until(&released)]);
    laptop.deliver(2).await;
    laptop.reaches("/crm", 2).await;
    tray.choose("Quit Reprise").await;
    screen.shows_nothing().await;
    until("the port to close", async || TcpStream::connect(laptop.port.address()).await.err()).await;
    released.cancel();
    ends_well(program).await;
    assert_eq!(crm.hits("/warehouse"), 1);

    let _again = laptop.start(laptop.command().arg("--hidden")).await;
    for run in laptop.engine.runs(&RunFilter::default(), &Paging::first(5)).await.unwrap().items {
        assert_eq!(laptop.engine.finished_run(run.id).await.unwrap().status, RunStatus::Succeeded);
    }
    assert_eq!((crm.hits("/crm"), crm.hits("/warehouse"), screen.window()), (2, 2, None));

    tray.vanish().await;
    screen.shows_the_window().await;
}

#[tokio::test]
async fn with_no_tray_the_window_never_stays_hidden_and_closing_it_quits() {
    let laptop = Laptop::new().await;
    let notifications = laptop.desktop.watch_notifications().await;
    let program = laptop.start(laptop.command().arg("--hidden")).await;
    laptop.screen.close_the_window().await;
    ends_well(program).await;
    notifications.include("Reprise has quit").await;
}

#[tokio::test]
async fn without_the_trays_library_it_runs_as_with_no_tray() {
    let laptop = Laptop::new().await;
    let _tray = Tray::on(&laptop.desktop).await;
    // Empty files that are found first, and cannot be loaded.
    let libraries = tempfile::tempdir().unwrap();
    for name in ["libayatana-appindicator3.so", "libappindicator3.so"] {
        [name, &format!("{name}.1")].iter().for_each(|name| fs::write(libraries.path().join(name), "").unwrap());
    }
    let program = laptop.start(laptop.command().env("LD_LIBRARY_PATH", libraries.path())).await;
    laptop.screen.close_the_window().await;
    ends_well(program).await;
}

#[tokio::test]
async fn a_hidden_start_that_fails_shows_its_window() {
    let laptop = Laptop::new().await;
    let (_tray, _taken) = (Tray::on(&laptop.desktop).await, TcpListener::bind(laptop.port.address()).unwrap());
    let _program = laptop.command().arg("--hidden").spawn().unwrap();
    laptop.screen.shows_the_window().await;
}

#[tokio::test]
async fn start_at_login_is_switched_in_settings_and_the_size_outlasts_quitting() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path().join("my 100% store");
    let window = Window::open(&["--data", data.to_str().unwrap(), "--listen", "127.0.0.1:0"]).await;
    let (desktop, screen) = (&window.desktop, Screen::of(&window.desktop));
    let entries = || -> Vec<_> {
        let files = fs::read_dir(desktop.home().join(".config/autostart")).into_iter().flatten();
        files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect()
    };
    window.press("Look around first").await;
    window.press("Settings").await;
    window.sees("This desktop has no tray").await;
    assert!(entries().is_empty());

    let switch = "//label[contains(., 'when I log in')]";
    window.click(switch).await;
    let flags = format!("--hidden --data \"{}/my 100%% store\" --listen 127.0.0.1:0\n", folder.path().display());
    until("the login entry", async || entries().pop().filter(|entry| entry.contains(&flags))).await;
    let _tray = Tray::on(desktop).await;
    window.press("Runs").await;
    window.press("Settings").await;
    window.sees("goes on running in the tray").await;
    window.inspect("settings-background").await;
    window.click(switch).await;
    until("the login entry to go", async || entries().is_empty().then_some(())).await;

    window.browser.set_window_size(1010, 710).await.unwrap();
    let has_that_size = async || screen.size().filter(|size| *size == (1010, 710));
    until("the new size", has_that_size).await;
    let quit = "setTimeout(() => [...document.querySelectorAll('button')].find((it) => it.innerText === 'Quit Reprise').click(), 100)";
    window.browser.execute(quit, Vec::new()).await.unwrap();
    screen.shows_nothing().await;
    let remembered = desktop.home().join("app.reprise.desktop/.window-state.json");
    until("the size to be saved", async || fs::read_to_string(&remembered).ok().filter(|it| it.contains("1010"))).await;

    let _again = desktop.program().args(["--listen", "127.0.0.1:0"]).spawn().unwrap();
    until("the remembered size", has_that_size).await;
}
