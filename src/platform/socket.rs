//! UDP sockets for IPv4 and IPv6, addresses, and the system's random source.

use socket2::{Domain, Type};
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};

#[derive(Debug, thiserror::Error)]
pub enum SocketError {
    #[error("UDP port {0} is in use; close the program that uses it, or choose another port")]
    PortInUse(u16),
    #[error("cannot open a UDP socket on {0}: {1}")]
    Bind(SocketAddr, io::Error),
    #[error(
        "invalid address {0:?}: expected ADDRESS or ADDRESS:PORT, such as 192.168.1.20:7979 or [::1]:7979"
    )]
    InvalidAddress(String),
    #[error("cannot resolve {0:?}: {1}")]
    Resolve(String, io::Error),
    #[error("cannot read the system's random source: {0}")]
    Random(getrandom::Error),
}

/// Opens a non-blocking socket on `address`. An IPv6 socket also carries IPv4, where the system allows it.
pub fn bind_socket(address: SocketAddr) -> Result<UdpSocket, SocketError> {
    let bind = || {
        let socket = socket2::Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        if address.is_ipv6() {
            _ = socket.set_only_v6(false);
        }
        socket.set_nonblocking(true)?;
        socket.bind(&address.into())?;
        Ok(socket.into())
    };
    bind().map_err(|error: io::Error| match error.kind() {
        ErrorKind::AddrInUse => SocketError::PortInUse(address.port()),
        _ => SocketError::Bind(address, error),
    })
}

/// Opens a socket on `port` of every interface, with IPv4 alone if the system lacks IPv6.
pub fn bind_all_interfaces(port: u16) -> Result<UdpSocket, SocketError> {
    match bind_socket((Ipv6Addr::UNSPECIFIED, port).into()) {
        Err(SocketError::Bind(..)) => bind_socket((Ipv4Addr::UNSPECIFIED, port).into()),
        result => result,
    }
}

/// Opens a socket on a free port that can reach `peer`. For a loopback peer it is not reachable from the network.
pub fn bind_for_peer(peer: SocketAddr) -> Result<UdpSocket, SocketError> {
    let ip: IpAddr = match (peer.is_ipv4(), peer.ip().is_loopback()) {
        (true, true) => Ipv4Addr::LOCALHOST.into(),
        (true, false) => Ipv4Addr::UNSPECIFIED.into(),
        (false, true) => Ipv6Addr::LOCALHOST.into(),
        (false, false) => Ipv6Addr::UNSPECIFIED.into(),
    };
    bind_socket((ip, 0).into())
}

/// Returns the address that another machine can use to reach a socket that is bound to `local`. It sends nothing.
pub fn find_reachable_address(local: SocketAddr) -> SocketAddr {
    if !local.ip().is_unspecified() {
        return local;
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let candidates =
        interfaces.iter().filter(|interface| interface.is_oper_up() && !interface.is_link_local());
    (select_ip_address(candidates.map(if_addrs::Interface::ip), local.is_ipv6()), local.port()).into()
}

/// Prefers IPv4, which is shorter to type. Returns the loopback address if there is no other.
fn select_ip_address(candidates: impl Iterator<Item = IpAddr>, allows_ipv6: bool) -> IpAddr {
    let usable = candidates.filter(|ip| !ip.is_loopback() && (allows_ipv6 || ip.is_ipv4()));
    usable.min_by_key(IpAddr::is_ipv6).unwrap_or(Ipv4Addr::LOCALHOST.into())
}

/// Parses `ADDRESS[:PORT]`. If `ADDRESS` is a host name, this blocks while the system resolves it.
pub fn resolve_address(text: &str, default_port: u16) -> Result<SocketAddr, SocketError> {
    if let Ok(address) = text.parse() {
        return Ok(address);
    }
    let unbracketed = text.strip_circumfix('[', ']').unwrap_or(text);
    if let Ok(ip) = unbracketed.parse::<IpAddr>() {
        return Ok((ip, default_port).into());
    }
    let (name, port) =
        split_host_name(text, default_port).ok_or_else(|| SocketError::InvalidAddress(text.into()))?;
    let addresses = (name, port).to_socket_addrs();
    let address = addresses
        .and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6).ok_or(ErrorKind::NotFound.into()));
    address.map_err(|error| SocketError::Resolve(name.into(), error))
}

/// Returns `None` unless `text` is `NAME[:PORT]`. A name has a letter, so that a mistyped IP address is not looked up.
fn split_host_name(text: &str, default_port: u16) -> Option<(&str, u16)> {
    let (name, port) = match text.split_once(':') {
        Some((name, port)) => (name, port.parse().ok()?),
        None => (text, default_port),
    };
    let is_valid = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte))
        && name.bytes().any(|byte| byte.is_ascii_alphabetic());
    is_valid.then_some((name, port))
}

/// Returns bytes from the system's cryptographic random source.
pub fn read_entropy<const LENGTH: usize>() -> Result<[u8; LENGTH], SocketError> {
    let mut bytes = [0; LENGTH];
    getrandom::fill(&mut bytes).map(|()| bytes).map_err(SocketError::Random)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_takes_the_default_port_unless_it_has_one() {
        for (text, expected) in [
            ("127.0.0.1", "127.0.0.1:7979"),
            ("127.0.0.1:80", "127.0.0.1:80"),
            ("::1", "[::1]:7979"),
            ("[::1]", "[::1]:7979"),
            ("[::1]:80", "[::1]:80"),
        ] {
            assert_eq!(resolve_address(text, 7979).unwrap().to_string(), expected);
        }
        for text in ["", ":80", "127.0.0.1:65536", "127.0.0", "127.0.0.256", "[::1", "a b", "name:"] {
            assert!(matches!(resolve_address(text, 7979), Err(SocketError::InvalidAddress(_))), "{text}");
        }
        assert_eq!(split_host_name("my-pc.local:80", 7979), Some(("my-pc.local", 80)));
    }

    #[test]
    fn the_displayed_address_prefers_ipv4_and_avoids_loopback() {
        let select = |texts: &[&str], allows_ipv6| {
            select_ip_address(texts.iter().map(|text| text.parse().unwrap()), allows_ipv6).to_string()
        };
        assert_eq!(select(&["127.0.0.1", "2001:db8::1", "192.0.2.1"], true), "192.0.2.1");
        assert_eq!(select(&["127.0.0.1", "2001:db8::1"], true), "2001:db8::1");
        assert_eq!(select(&["2001:db8::1"], false), "127.0.0.1");
    }
}
