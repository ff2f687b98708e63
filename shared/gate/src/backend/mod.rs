//! A Supabase on this machine: PostgreSQL with Supabase's roles, and `@supabase/lite` in front of it.
//!
//! It comes in two forms. [`Embedded`] keeps one for each project that has no Supabase of its own, and a
//! [`Throwaway`] serves render checks. Both run in the sandbox, so they die with us, and both listen on
//! 127.0.0.1 only, behind passwords and keys.

mod api;
mod embedded;
mod postgres;
mod template;
#[cfg(test)]
mod tests;
mod throwaway;

use std::net::{Ipv4Addr, TcpListener};

use shopwright_protocol::{Context, Result};

pub use self::{
    api::Api,
    embedded::Embedded,
    throwaway::{PUBLISHABLE_KEY, SECRET_KEY, Throwaway},
};
use crate::Process;

fn random_secret() -> String {
    hex::encode(rand::random::<[u8; 24]>())
}

fn is_running(process: &Process) -> bool {
    futures::FutureExt::now_or_never(process.wait()).is_none()
}

/// Starts a server on a port that was free a moment ago, and tries another if that one was taken meanwhile.
async fn on_a_free_port<T, F: Future<Output = Result<T>>>(start: impl Fn(u16) -> F) -> Result<T> {
    let mut tries_left = 5;
    loop {
        let free = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|listener| listener.local_addr());
        match start(free.context("finding a free port")?.port()).await {
            Err(error) if error.message.contains(PORT_TAKEN) && tries_left > 0 => tries_left -= 1,
            started => return started,
        }
    }
}

/// As both PostgreSQL and Node put it.
const PORT_TAKEN: &str = "ddress already in use";
