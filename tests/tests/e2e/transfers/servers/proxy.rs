//! Stands between Reprise and a server, and cuts, stalls or answers at a chosen moment.

use std::collections::VecDeque;
use std::io;
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::serve;

#[derive(Debug, Clone)]
pub enum Moment {
    /// Before the first byte.
    Start,
    /// Reprise sends this, and the server does not get it.
    Before(&'static str),
    /// The server has got this, and its answer does not get through.
    AnswerTo(&'static str),
    /// This many bytes have passed on one connection.
    After(usize),
    /// The server answers, and this file is gone. For conversations that cannot be read.
    OnceGone(PathBuf),
    /// The server answers, and this file is there.
    OnceThere(PathBuf),
}

#[derive(Debug, Clone, Copy)]
pub enum Trouble {
    Cut,
    Stall,
    /// Says this in the server's place.
    Answer(&'static str),
}

#[derive(Clone)]
pub struct Proxy {
    pub port: u16,
    plan: Arc<Plan>,
}

#[derive(Default)]
struct Plan {
    troubles: Mutex<VecDeque<(Moment, Trouble)>>,
    connections: AtomicUsize,
    bytes_a_second: OnceLock<usize>,
}

impl Proxy {
    pub async fn before(server: u16) -> Self {
        let plan = Arc::<Plan>::default();
        let shared = plan.clone();
        let port = serve(move |client| {
            shared.connections.fetch_add(1, Ordering::Relaxed);
            relay(client, server, shared.clone())
        });
        Self { port: port.await, plan }
    }

    /// Makes this trouble once, after any that is already planned.
    pub fn plan(&self, moment: Moment, trouble: Trouble) {
        self.plan.troubles.lock().push_back((moment, trouble));
    }

    pub fn slow_down_to(&self, bytes_a_second: usize) {
        self.plan.bytes_a_second.set(bytes_a_second).unwrap();
    }

    /// The number of connections since the last call. It shows a retry that has no row.
    pub fn take_connections(&self) -> usize {
        assert!(self.plan.troubles.lock().is_empty(), "a planned trouble never came");
        self.plan.connections.swap(0, Ordering::Relaxed)
    }
}

impl Plan {
    fn byte_limit(&self) -> Option<usize> {
        match self.troubles.lock().front() {
            Some((Moment::After(limit), _)) => Some(*limit),
            _ => None,
        }
    }

    fn due(&self, has_come: impl Fn(&Moment) -> bool) -> Option<Trouble> {
        let mut troubles = self.troubles.lock();
        troubles.pop_front_if(|(moment, _)| has_come(moment)).map(|(_, trouble)| trouble)
    }
}

fn relay(mut client: TcpStream, port: u16, plan: Arc<Plan>) -> BoxFuture<'static, io::Result<()>> {
    let relay = async move {
        let mut server = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await?;
        server.set_nodelay(true)?;
        let (mut up, mut down) = (vec![0; 64 * 1024], vec![0; 64 * 1024]);
        // What Reprise has said since the last answer.
        let mut said = String::new();
        let (mut passed, mut client_is_done) = (0, false);
        let began = tokio::time::Instant::now();
        loop {
            let (is_answer, mut bytes) = tokio::select! {
                read = client.read(&mut up), if !client_is_done => (false, up[..read?].to_vec()),
                read = server.read(&mut down) => (true, down[..read?].to_vec()),
            };
            match (bytes.is_empty(), is_answer) {
                (true, true) => return Ok(()),
                (true, false) => {
                    client_is_done = true;
                    server.shutdown().await?;
                    continue;
                }
                (false, false) if !plan.troubles.lock().is_empty() => said.push_str(&String::from_utf8_lossy(&bytes)),
                _ => {}
            }
            passed += bytes.len();
            if let Some(pace) = plan.bytes_a_second.get() {
                tokio::time::sleep_until(began + Duration::from_secs_f64(passed as f64 / *pace as f64)).await;
            }
            let limit = plan.byte_limit();
            let trouble = plan.due(|moment| match moment {
                Moment::Start => passed == bytes.len(),
                Moment::Before(words) => !is_answer && said.contains(words),
                Moment::AnswerTo(words) => is_answer && said.contains(words),
                Moment::After(limit) => passed > *limit,
                Moment::OnceGone(file) => is_answer && !file.exists(),
                Moment::OnceThere(file) => is_answer && file.exists(),
            });
            if is_answer || trouble.is_some() {
                said.clear();
            }
            if let (Some(limit), Some(_), true) = (limit, trouble, is_answer) {
                client.write_all(&bytes[..bytes.len().saturating_sub(passed - limit)]).await?;
            }
            match trouble {
                Some(Trouble::Cut) => return Ok(()),
                Some(Trouble::Stall) => std::future::pending().await,
                Some(Trouble::Answer(words)) => client.write_all(words.as_bytes()).await?,
                None if is_answer => {
                    if let Some(port) = ftp_data_port(&bytes) {
                        let plan = plan.clone();
                        let [high, low] = serve(move |client| relay(client, port, plan.clone())).await.to_be_bytes();
                        bytes = format!("227 Entering Passive Mode (127,0,0,1,{high},{low})\r\n").into();
                    }
                    if bytes.starts_with(b"234 ") {
                        // libunftp agrees to TLS before it stops reading commands, and would take a prompt hello for one.
                        tokio::time::sleep(Duration::from_millis(250)).await;
                    }
                    client.write_all(&bytes).await?;
                }
                None => server.write_all(&bytes).await?,
            }
        }
    };
    relay.boxed()
}

fn ftp_data_port(answer: &[u8]) -> Option<u16> {
    let address = str::from_utf8(answer.strip_prefix(b"227 ")?).ok()?.split_once(')')?.0;
    let mut numbers = address.rsplit(',').map(|number| number.parse().ok());
    Some(u16::from_le_bytes([numbers.next()??, numbers.next()??]))
}
