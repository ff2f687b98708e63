//! A private loopback without a network namespace.
//!
//! Turbopack talks to its workers over TCP, on ports that the kernel picks, while Landlock can only
//! allow ports that are known beforehand, and allows them on every host. So we make the job's sockets
//! for it. Each is tied to the loopback device, and `bind` gets one of a few ports that we hold.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
    os::fd::AsFd,
};

use tokio::net::TcpSocket;

use super::kernel::{Request, Requests};

const PORTS: usize = 32;

pub(super) struct Loopback {
    ports: Vec<u16>,
    /// Bound but not listening, which keeps the kernel from giving their ports to anyone else.
    _reservations: Vec<TcpSocket>,
}

impl Loopback {
    pub(super) fn reserve() -> io::Result<Self> {
        let reservations = (0..PORTS).map(|_| bound_to(0)).collect::<io::Result<Vec<_>>>()?;
        let ports =
            reservations.iter().map(|socket| Ok(socket.local_addr()?.port())).collect::<io::Result<_>>()?;
        Ok(Self { ports, _reservations: reservations })
    }

    pub(super) fn ports(&self) -> &[u16] {
        &self.ports
    }

    /// Answers until the job's last process is gone.
    pub(super) fn serve(mut self, requests: &Requests) {
        while let Some(request) = requests.next() {
            let answered =
                if request.call() == libc::SYS_bind { self.bind(&request) } else { open(&request) };
            if let Err(error) = answered {
                request.fail(&error);
            }
        }
    }

    /// Swaps the caller's socket for one on a port of ours, whatever address it asked for.
    fn bind(&mut self, request: &Request<'_>) -> io::Result<()> {
        // In turn, so that a port that is bound but not yet listening is not given out twice.
        let free =
            self.ports.iter().enumerate().find_map(|(index, &port)| Some((index, bound_to(port).ok()?)));
        let (index, socket) = free.ok_or(io::Error::from_raw_os_error(libc::EADDRINUSE))?;
        self.ports.rotate_left(index + 1);
        request.replace_descriptor(request.argument(0), socket.as_fd())
    }
}

fn open(request: &Request<'_>) -> io::Result<()> {
    let kind = request.argument(1) & !(libc::SOCK_NONBLOCK | libc::SOCK_CLOEXEC);
    if (request.argument(0), kind) != (libc::AF_INET, libc::SOCK_STREAM) {
        return Err(io::Error::from_raw_os_error(libc::EAFNOSUPPORT));
    }
    request.return_descriptor(tied_socket()?.as_fd())
}

/// Only a privileged process can untie it again.
fn tied_socket() -> io::Result<TcpSocket> {
    let socket = TcpSocket::new_v4()?;
    socket.bind_device(Some(b"lo"))?;
    Ok(socket)
}

fn bound_to(port: u16) -> io::Result<TcpSocket> {
    let socket = tied_socket()?;
    socket.set_reuseaddr(true)?;
    socket.bind(SocketAddr::from((Ipv4Addr::LOCALHOST, port)))?;
    Ok(socket)
}
