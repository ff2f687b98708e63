//! Which addresses belong to the public internet, after IANA's registries of special-purpose ranges.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

const SPECIAL_V4: [([u8; 4], u32); 14] = [
    ([0, 0, 0, 0], 8),       // this network
    ([10, 0, 0, 0], 8),      // private
    ([100, 64, 0, 0], 10),   // carrier-grade NAT
    ([127, 0, 0, 0], 8),     // loopback
    ([169, 254, 0, 0], 16),  // link-local, where clouds serve credentials
    ([172, 16, 0, 0], 12),   // private
    ([192, 0, 0, 0], 24),    // protocol assignments
    ([192, 0, 2, 0], 24),    // documentation
    ([192, 88, 99, 0], 24),  // 6to4 relays
    ([192, 168, 0, 0], 16),  // private
    ([198, 18, 0, 0], 15),   // benchmarks
    ([198, 51, 100, 0], 24), // documentation
    ([203, 0, 113, 0], 24),  // documentation
    ([224, 0, 0, 0], 3),     // multicast, reserved and broadcast
];

pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let within = |(network, prefix): &([u8; 4], u32)| {
        (address.to_bits() ^ u32::from_be_bytes(*network)).leading_zeros() >= *prefix
    };
    !SPECIAL_V4.iter().any(within)
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        // NAT64 carries an IPv4 address, and is as public as that is.
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] => {
            is_public_v4((u32::from(high) << 16 | u32::from(low)).into())
        }
        // Teredo and other protocol assignments, documentation, and 6to4.
        [0x2001, 0..0x200 | 0xdb8, ..] | [0x2002, ..] | [0x3fff, 0..0x1000, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn public(text: &str) -> bool {
        is_public(text.parse().unwrap())
    }

    #[test]
    fn each_special_range_is_closed_from_end_to_end_and_in_every_ipv6_spelling() {
        for (network, prefix) in SPECIAL_V4 {
            let first = u32::from_be_bytes(network);
            for address in [first, first | u32::MAX >> prefix].map(Ipv4Addr::from) {
                for spelling in ["", "::ffff:", "64:ff9b::", "::"] {
                    assert!(!public(&format!("{spelling}{address}")), "{spelling}{address}");
                }
            }
        }
    }

    #[test]
    fn their_neighbours_are_public() {
        let neighbours =
            ["9.255.255.255", "11.0.0.0", "100.128.0.0", "172.15.255.255", "172.32.0.0", "223.0.0.1"];
        assert!(neighbours.into_iter().all(public));
        assert!(["2600::1", "2001:200::1", "64:ff9b::11.0.0.1"].into_iter().all(public));
    }

    #[test]
    fn ipv6_outside_global_unicast_is_closed() {
        assert!(
            !["::", "::1", "fe80::1", "fd12::1", "ff02::1", "2001:db8::1", "2002::1"].into_iter().any(public)
        );
    }
}
