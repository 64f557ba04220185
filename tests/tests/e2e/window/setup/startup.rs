//! An engine that cannot start is explained in the window, which starts it once the cause is gone.

use std::net::TcpListener;

use reprise_engine::{Config, Engine};

use crate::window::rig::driver::Window;

#[tokio::test]
async fn a_taken_port_and_a_second_engine_are_explained() {
    let data = tempfile::tempdir().unwrap();
    let other_program = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = other_program.local_addr().unwrap().to_string();
    let other_engine = Engine::open(Config::new(data.path())).await.unwrap();

    let window = Window::open(&["--data", data.path().to_str().unwrap(), "--listen", &address]).await;
    window.sees_heading("Reprise could not start").await;
    window.sees(&address).await;
    window.sees("--listen").await;
    window.inspect("startup").await;

    drop(other_program);
    window.press("Try again").await;
    window.sees(data.path().to_str().unwrap()).await;

    other_engine.stop().await;
    drop(other_engine);
    window.press("Try again").await;
    window.sees_heading("Welcome to Reprise").await;
}
