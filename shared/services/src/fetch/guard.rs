//! Decides where a connection may go. It sits in the HTTP client's resolver, so the addresses that it
//! approves are the very ones that are dialled: a name cannot answer differently in between.

use std::{fmt, io, net::SocketAddr, sync::Arc};

use async_trait::async_trait;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};

use super::is_public;

#[async_trait]
pub trait Resolver: Send + Sync {
    /// A port of 0 stands for the URL's own.
    async fn lookup(&self, host: &str) -> io::Result<Vec<SocketAddr>>;
}

pub struct SystemResolver;

#[async_trait]
impl Resolver for SystemResolver {
    async fn lookup(&self, host: &str) -> io::Result<Vec<SocketAddr>> {
        Ok(tokio::net::lookup_host((host, 0)).await?.collect())
    }
}

#[derive(Clone)]
pub(super) struct Guard {
    pub resolver: Arc<dyn Resolver>,
    pub trusted: Arc<dyn Fn(SocketAddr) -> bool + Send + Sync>,
}

impl Guard {
    pub(super) fn allows(&self, address: SocketAddr) -> bool {
        is_public(address.ip()) || (self.trusted)(address)
    }

    /// One private answer spoils them all.
    pub(super) async fn addresses(&self, host: &str) -> Result<Vec<SocketAddr>, Blocked> {
        match self.resolver.lookup(host).await {
            Ok(addresses) if addresses.is_empty() => Err(Blocked::Unknown),
            Ok(addresses) if addresses.iter().all(|address| self.allows(*address)) => Ok(addresses),
            Ok(_) => Err(Blocked::Private),
            Err(_) => Err(Blocked::Unknown),
        }
    }
}

impl Resolve for Guard {
    fn resolve(&self, name: Name) -> Resolving {
        let guard = self.clone();
        Box::pin(async move { Ok(Box::new(guard.addresses(name.as_str()).await?.into_iter()) as Addrs) })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Blocked {
    Private,
    Unknown,
}

impl fmt::Display for Blocked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Private => "is not a public address",
            Self::Unknown => "has no address in DNS",
        })
    }
}

impl std::error::Error for Blocked {}
