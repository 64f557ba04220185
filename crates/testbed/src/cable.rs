//! A network between PostgreSQL and whoever connects to it, which can be slow, be cut, and lead to another server.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;
use std::{fs, thread};

use tempfile::TempDir;

use crate::postgres::{Postgres, SOCKET, url_at};

pub struct Cable {
    folder: TempDir,
    shared: Arc<Shared>,
}

struct Shared {
    state: Mutex<State>,
    mended: Condvar,
}

struct State {
    server: PathBuf,
    is_cut: bool,
}

impl Cable {
    /// `delay` is added to each round trip. Threads wait more exactly than an async timer does.
    pub fn to(server: &Postgres, delay: Duration) -> Self {
        let state = Mutex::new(State { server: server.socket(), is_cut: false });
        let cable =
            Self { folder: TempDir::new().unwrap(), shared: Arc::new(Shared { state, mended: Condvar::new() }) };
        let socket = cable.folder().join(SOCKET);
        let (listener, shared) = (UnixListener::bind(&socket).unwrap(), cable.shared.clone());
        // A standby runs as another user.
        [cable.folder(), &socket]
            .iter()
            .for_each(|it| fs::set_permissions(it, fs::Permissions::from_mode(0o777)).unwrap());
        thread::spawn(move || listener.incoming().flatten().for_each(|client| drop(shared.join(client, delay))));
        cable
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn url_of(&self, role: &str) -> String {
        url_at(self.folder(), role)
    }

    /// While it is cut, neither end hears anything, not even that the other has hung up. What they sent arrives when it
    /// is mended, as over TCP.
    pub fn set_cut(&self, is_cut: bool) {
        self.shared.state.lock().unwrap().is_cut = is_cut;
        self.shared.mended.notify_all();
    }

    /// For new connections.
    pub fn lead_to(&self, server: &Postgres) {
        self.shared.state.lock().unwrap().server = server.socket();
    }
}

impl Drop for Cable {
    fn drop(&mut self) {
        self.set_cut(false);
    }
}

impl Shared {
    fn join(self: &Arc<Self>, client: UnixStream, delay: Duration) -> io::Result<()> {
        let server = self.until_whole();
        let server = UnixStream::connect(server)?;
        for (from, to, delay) in [(client.try_clone()?, server.try_clone()?, delay), (server, client, Duration::ZERO)] {
            let shared = self.clone();
            thread::spawn(move || shared.carry(from, to, delay));
        }
        Ok(())
    }

    fn carry(&self, mut from: UnixStream, mut to: UnixStream, delay: Duration) {
        let mut buffer = vec![0; 1 << 20];
        loop {
            let length = from.read(&mut buffer).unwrap_or(0);
            thread::sleep(delay);
            self.until_whole();
            if length == 0 || to.write_all(&buffer[..length]).is_err() {
                return drop(to.shutdown(Shutdown::Write));
            }
        }
    }

    fn until_whole(&self) -> PathBuf {
        self.mended.wait_while(self.state.lock().unwrap(), |state| state.is_cut).unwrap().server.clone()
    }
}
