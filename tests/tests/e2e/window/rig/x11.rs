//! What a window manager would see of the window and do to it. The tests' display has none.

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;

use reprise_testbed::desktop::Desktop;
use reprise_tests::until;
use x11rb_protocol::connect::Connect;
use x11rb_protocol::protocol::xproto::*;
use x11rb_protocol::x11_utils::{ReplyRequest, Request, TryParse};

const ERROR: u8 = 0;
const REPLY: u8 = 1;

pub struct Screen {
    socket: UnixStream,
    root: Window,
}

impl Screen {
    pub fn of(desktop: &Desktop) -> Self {
        let mut socket = UnixStream::connect(format!("/tmp/.X11-unix/X{}", &desktop.display[1..])).unwrap();
        let (mut connect, greeting) = Connect::with_authorization(Vec::new(), Vec::new());
        socket.write_all(&greeting).unwrap();
        loop {
            let read = socket.read(connect.buffer()).unwrap();
            assert!(read > 0, "the X server hung up");
            if connect.advance(read) {
                return Self { socket, root: connect.into_setup().unwrap().roots[0].root };
            }
        }
    }

    pub async fn shows_the_window(&self) -> Window {
        until("the window to appear", async || self.window()).await
    }

    pub async fn shows_nothing(&self) {
        until("the window to disappear", async || self.window().is_none().then_some(())).await;
    }

    /// As its close button does.
    pub async fn close_the_window(&self) {
        let window = self.shows_the_window().await;
        let close = [self.atom("WM_DELETE_WINDOW"), 0, 0, 0, 0];
        let event = ClientMessageEvent::new(32, window, self.atom("WM_PROTOCOLS"), close);
        let event = std::borrow::Cow::Owned(event.into());
        self.send(SendEventRequest { propagate: false, destination: window, event_mask: EventMask::NO_EVENT, event });
    }

    pub fn size(&self) -> Option<(u16, u16)> {
        self.ask(GetGeometryRequest { drawable: self.window()? }).map(|it| (it.width, it.height))
    }

    /// Reprise's window, if it is on screen.
    pub fn window(&self) -> Option<Window> {
        self.ask(QueryTreeRequest { window: self.root })?.children.into_iter().find(|&window| {
            let (property, type_) = (AtomEnum::WM_NAME.into(), AtomEnum::ANY.into());
            let title = GetPropertyRequest { delete: false, window, property, type_, long_offset: 0, long_length: 8 };
            self.ask(title).is_some_and(|title| title.value == b"Reprise")
                && self.ask(GetWindowAttributesRequest { window }).is_some_and(|it| it.map_state == MapState::VIEWABLE)
        })
    }

    fn atom(&self, name: &str) -> Atom {
        self.ask(InternAtomRequest { only_if_exists: false, name: name.as_bytes().into() }).unwrap().atom
    }

    fn send(&self, request: impl Request) {
        (&self.socket).write_all(&request.serialize(0).0).unwrap();
    }

    /// None for a window that has gone in the meantime.
    fn ask<R: ReplyRequest>(&self, request: R) -> Option<R::Reply> {
        self.send(request);
        loop {
            let mut packet = vec![0; 32];
            (&self.socket).read_exact(&mut packet).unwrap();
            match packet[0] {
                ERROR => return None,
                REPLY => {
                    let words = u32::from_ne_bytes(packet[4..8].try_into().unwrap());
                    packet.resize(32 + 4 * words as usize, 0);
                    (&self.socket).read_exact(&mut packet[32..]).unwrap();
                    return Some(R::Reply::try_parse(&packet).unwrap().0);
                }
                _event => {}
            }
        }
    }
}
