//! Which addresses are public. `Url` has already turned decimal, octal and hex spellings into plain
//! addresses.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use url::{Host, Url};

/// IANA's special-purpose blocks that are not globally reachable, with multicast and the reserved
/// rest.
const NOT_PUBLIC_V4: [([u8; 4], u32); 15] = [
    ([0, 0, 0, 0], 8),
    ([10, 0, 0, 0], 8),
    ([100, 64, 0, 0], 10),
    ([127, 0, 0, 0], 8),
    // Azure's platform address, which is public by number only.
    ([168, 63, 129, 16], 32),
    ([169, 254, 0, 0], 16),
    ([172, 16, 0, 0], 12),
    ([192, 0, 0, 0], 24),
    ([192, 0, 2, 0], 24),
    ([192, 88, 99, 0], 24),
    ([192, 168, 0, 0], 16),
    ([198, 18, 0, 0], 15),
    ([198, 51, 100, 0], 24),
    ([203, 0, 113, 0], 24),
    ([224, 0, 0, 0], 3),
];

const LOCAL_SUFFIXES: [&str; 7] = [
    ".localhost",
    ".local",
    ".internal",
    ".lan",
    ".home.arpa",
    ".localdomain",
    ".home",
];

/// Whether anyone on the internet can reach it.
pub fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    !NOT_PUBLIC_V4
        .iter()
        .any(|(block, bits)| (address.to_bits() ^ u32::from_be_bytes(*block)) >> (32 - bits) == 0)
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        // NAT64, which IPv6-only networks need for ordinary hosts.
        [0x64, 0xff9b, 0, 0, 0, 0, ..] => {
            is_public_v4(Ipv4Addr::from_bits(address.to_bits() as u32))
        }
        // Teredo and other protocol blocks, documentation, and 6to4.
        [0x2001, ..0x200 | 0xdb8, ..] | [0x2002, ..] | [0x3fff, ..0x1000, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

/// Whether the URL alone shows that it is not public. A name can still resolve to a private
/// address.
pub fn looks_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => !is_public(address.into()),
        Some(Host::Ipv6(address)) => !is_public(address.into()),
        Some(Host::Domain(name)) => {
            let name = name.trim_end_matches('.');
            !name.contains('.') || LOCAL_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
        }
        None => true,
    }
}

/// Whether it names this computer.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        None => false,
    }
}

/// Whether an address that a stranger chose may be contacted, as far as its URL tells.
pub fn may_contact(url: &Url, allow_local: bool) -> bool {
    match looks_local(url) {
        true => allow_local && matches!(url.scheme(), "http" | "https"),
        false => url.scheme() == "https",
    }
}

/// Without user info, query and fragment.
pub fn without_secrets(mut url: Url) -> Url {
    url.set_query(None);
    without_user(url)
}

/// Without user info and fragment.
pub fn without_user(mut url: Url) -> Url {
    let _ = url.set_username("");
    let _ = url.set_password(None);
    url.set_fragment(None);
    url
}

#[cfg(test)]
mod tests {
    use super::*;

    fn local(host: &str) -> bool {
        looks_local(&Url::parse(&format!("https://{host}/")).unwrap())
    }

    #[test]
    fn every_spelling_of_a_private_address_is_local() {
        let hosts = "127.0.0.1 2130706433 0177.0.0.1 0x7f.1 0x7f000001 127.1 0 10.1.2.3 172.31.0.1 192.168.0.1 \
            169.254.169.254 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255 %31%30.0.0.1 [::] [::1] [::ffff:10.0.0.1] \
            [::ffff:0:a00:1] [::10.0.0.1] [64:ff9b::a9fe:a9fe] [64:ff9b:1::1] [2002:a00:1::] [2001::1] [2001:db8::1] \
            [fe80::1] [fc00::1] [fec0::1] [ff02::1] localhost LOCALHOST. app.localhost printer.local db.internal intranet";
        for host in hosts.split_whitespace() {
            assert!(local(host), "{host}");
        }
    }

    #[test]
    fn public_addresses_beside_the_blocks_are_not() {
        for host in [
            "11.0.0.1",
            "172.32.0.1",
            "100.128.0.1",
            "[2606:4700::1]",
            "[64:ff9b::b00:1]",
            "local.example",
        ] {
            assert!(!local(host), "{host}");
        }
    }
}
