//! Names of machines.

use std::net::IpAddr;

/// Takes a host as a URL has it: an IPv6 address may be in brackets.
pub fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}
