//! Opens and closes the socket that the app asks for, and moves its datagrams in each frame.

use super::transport::Transport;
use crate::app::{App, OpenRequest, Screen, report_open_error};
use crate::net::{Code, Connection, DEFAULT_PORT};
use crate::platform::socket::{SocketError, resolve_address};
use std::net::SocketAddr;
use std::thread::JoinHandle;

#[derive(Default)]
pub struct Network {
    /// The address to host on, instead of the default port of every interface.
    bind_address: Option<SocketAddr>,
    transport: Option<Transport>,
    /// Resolving a host name can take seconds, so it has a thread.
    lookup: Option<(JoinHandle<Result<SocketAddr, SocketError>>, Code)>,
}

impl Network {
    pub fn new(bind_address: Option<SocketAddr>) -> Self {
        Self { bind_address, ..Self::default() }
    }

    /// Call it in every frame, before the app advances.
    pub fn receive_datagrams(&mut self, app: &mut App) {
        self.send_datagrams(app);
        if let Some(result) = self.open_socket(app) {
            match result {
                Ok((transport, connection)) => {
                    (app.online.host_address, app.online.connection) =
                        (Some(transport.host_address), Some(connection));
                    self.transport = Some(transport);
                }
                Err(error) => report_open_error(app, error.to_string()),
            }
        }
        if let (Some(transport), Some(connection)) = (&mut self.transport, &mut app.online.connection) {
            transport.receive_datagrams(connection);
        }
    }

    /// Call it in every frame after the app advances, and on exit.
    pub fn send_datagrams(&mut self, app: &mut App) {
        if let Some(mut connection) = app.online.closed_connection.take()
            && let Some(mut transport) = self.transport.take()
        {
            transport.send_datagrams(&mut connection);
        }
        if let (Some(transport), Some(connection)) = (&mut self.transport, &mut app.online.connection) {
            transport.send_datagrams(connection);
        }
    }

    /// Returns `None` if there is no request, or its lookup is still running.
    fn open_socket(&mut self, app: &mut App) -> Option<Result<(Transport, Connection), SocketError>> {
        if let Some(request) = app.online.open_request.take() {
            (self.lookup, app.online.host_address) = (None, None);
            match request {
                OpenRequest::Host(setup) => return Some(Transport::open_host(self.bind_address, *setup)),
                OpenRequest::Join(address, code) => {
                    self.lookup =
                        Some((std::thread::spawn(move || resolve_address(&address, DEFAULT_PORT)), code));
                }
            }
        }
        // The player may have cancelled meanwhile.
        self.lookup.take_if(|_| app.screen() != Screen::Connecting);
        let (thread, code) = self.lookup.take_if(|(thread, _)| thread.is_finished())?;
        let address = thread.join().expect("resolving an address does not panic");
        Some(address.and_then(|address| Transport::open_guest(address, code)))
    }
}
