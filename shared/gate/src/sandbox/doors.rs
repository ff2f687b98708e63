//! The only ways in and out of a closed network: relays that we run, one for each port that was granted.
//! `scripts/doors.cjs` leads the job's Node programs to them; code that ignores it reaches nothing more.

use std::{
    fs::{self, Permissions},
    io,
    net::{Ipv4Addr, SocketAddr},
    os::{
        fd::OwnedFd,
        unix::{self, fs::PermissionsExt},
    },
    path::Path,
    process::Stdio,
};

use futures::{
    FutureExt, Stream, StreamExt,
    future::{BoxFuture, Shared},
};
use serde_json::json;
use shopwright_protocol::{Context, Result};
use tempfile::TempDir;
use tokio::{
    io::{AsyncRead, AsyncWrite, copy_bidirectional},
    net::{TcpListener, TcpStream, UnixListener, UnixStream},
    task::JoinSet,
};

use super::Job;

/// For each door, so that a job cannot use up our file descriptors.
const MAX_CONNECTIONS: usize = 256;

/// A server that a job may reach. It may still be starting, and connections wait for it.
#[derive(Clone)]
pub struct Destination(Shared<BoxFuture<'static, Option<SocketAddr>>>);

impl Destination {
    pub fn at(address: SocketAddr) -> Self {
        Self::once_started(async move { Some(address) })
    }

    pub fn once_started(address: impl Future<Output = Option<SocketAddr>> + Send + 'static) -> Self {
        Self(address.boxed().shared())
    }

    async fn connect(self) -> io::Result<TcpStream> {
        without_delay(TcpStream::connect(self.0.await.ok_or(io::ErrorKind::ConnectionRefused)?).await?)
    }
}

#[derive(Default)]
pub(super) struct Doors {
    relays: JoinSet<()>,
    ports: Vec<u16>,
    entrance: Option<OwnedFd>,
    folder: Option<TempDir>,
}

impl Doors {
    /// A job with a network namespace of its own leaves by socket files, and any other by loopback ports.
    pub(super) fn open(mut job: Job, own_network: bool) -> Result<(Job, Self)> {
        let mut doors = Self::default();
        if job.exits.is_empty() && job.entrance.is_none() {
            return Ok((job, doors));
        }
        // Not in the cache, whose path may be longer than a socket's can be.
        let folder = TempDir::with_prefix("shopwright-").context("making a folder for sockets")?;
        let outside = folder.path().join("doors");
        let inside = if own_network { Path::new("/doors") } else { &outside };
        fs::set_permissions(folder.path(), Permissions::from_mode(0o700))
            .and_then(|()| fs::create_dir(&outside))
            .and_then(|()| fs::write(outside.join("doors.cjs"), include_str!("../scripts/doors.cjs")))
            .context("making a folder for sockets")?;

        let mut exits = serde_json::Map::new();
        for (port, destination) in std::mem::take(&mut job.exits) {
            let name = port.to_string();
            let exit = if own_network {
                doors
                    .exit_by_file(&outside.join(&name), destination)
                    .map(|()| json!({ "path": inside.join(&name) }))
            } else {
                doors.exit_by_port(destination).map(|port| json!({ "host": "127.0.0.1", "port": port }))
            };
            exits.insert(name, exit.context("opening a way out of the sandbox")?);
        }
        let serves = job.entrance.is_some();
        if let Some(listener) = job.entrance.take() {
            doors
                .enter(listener, &folder.path().join("entrance"))
                .context("opening a way into the sandbox")?;
        }
        fs::write(outside.join("doors.json"), json!({ "exits": exits, "serves": serves }).to_string())
            .context("describing the sandbox's doors")?;
        let job = job.mount(&outside, inside, false).preload(&inside.join("doors.cjs"));
        doors.folder = Some(folder);
        Ok((job, doors))
    }

    /// The loopback ports that lead out.
    pub(super) fn ports(&self) -> &[u16] {
        &self.ports
    }

    /// The socket on which the job accepts connections.
    pub(super) fn take_entrance(&mut self) -> Stdio {
        self.entrance.take().map_or_else(Stdio::null, Stdio::from)
    }

    fn exit_by_file(&mut self, path: &Path, destination: Destination) -> io::Result<()> {
        let listener = UnixListener::bind(path)?;
        fs::set_permissions(path, Permissions::from_mode(0o666))?;
        let accepted = futures::stream::poll_fn(move |task| {
            listener.poll_accept(task).map(|accepted| Some(accepted.map(|(stream, _)| stream)))
        });
        self.relays.spawn(relay(accepted, move || destination.clone().connect()));
        Ok(())
    }

    fn exit_by_port(&mut self, destination: Destination) -> io::Result<u16> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let port = listener.local_addr()?.port();
        self.relays.spawn(relay(connections(listener)?, move || destination.clone().connect()));
        self.ports.push(port);
        Ok(port)
    }

    /// The job gets a Unix socket, because it could turn a TCP listener of ours into a way out.
    fn enter(&mut self, listener: std::net::TcpListener, path: &Path) -> io::Result<()> {
        self.entrance = Some(unix::net::UnixListener::bind(path)?.into());
        let path = path.to_owned();
        self.relays.spawn(relay(connections(listener)?, move || UnixStream::connect(path.clone())));
        Ok(())
    }
}

fn connections(
    listener: std::net::TcpListener,
) -> io::Result<impl Stream<Item = io::Result<TcpStream>> + Unpin> {
    listener.set_nonblocking(true)?;
    let listener = TcpListener::from_std(listener)?;
    Ok(futures::stream::poll_fn(move |task| {
        listener
            .poll_accept(task)
            .map(|accepted| Some(accepted.and_then(|(stream, _)| without_delay(stream))))
    }))
}

fn without_delay(stream: TcpStream) -> io::Result<TcpStream> {
    stream.set_nodelay(true).map(|()| stream)
}

/// Joins each accepted connection to a new one. They all close when the relay is dropped.
async fn relay<Near, Far, Connecting>(
    mut accepted: impl Stream<Item = io::Result<Near>> + Unpin,
    connect: impl Fn() -> Connecting,
) where
    Near: AsyncRead + AsyncWrite + Unpin + Send + 'static,
    Far: AsyncRead + AsyncWrite + Unpin + Send,
    Connecting: Future<Output = io::Result<Far>> + Send + 'static,
{
    let mut open = JoinSet::new();
    while let Some(near) = accepted.next().await {
        let far = connect();
        open.spawn(async move {
            let (mut near, mut far) = (near?, far.await?);
            copy_bidirectional(&mut near, &mut far).await
        });
        while open.try_join_next().is_some() {}
        if open.len() >= MAX_CONNECTIONS {
            open.join_next().await;
        }
    }
}
