//! Counts the presses of the pointer that reach the page.

use crate::window::rig::driver::Window;

const COUNT: &str = "window.clicks = 0;
    window.countClick ??= ({ isTrusted }) => (window.clicks += isTrusted);
    addEventListener('pointerdown', countClick, true);";

impl Window {
    /// Counts from now on, and from nought.
    pub async fn count_clicks(&self) {
        self.browser.execute(COUNT, Vec::new()).await.unwrap();
    }

    pub async fn clicks(&self) -> u64 {
        self.browser.execute("return window.clicks", Vec::new()).await.unwrap().as_u64().unwrap()
    }
}
