//! Keeps webhooks and push from reaching anything but public addresses.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use ipnet::{Ipv4Net, Ipv6Net};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

use crate::error::{Code, Error};

const MOST_URL: usize = 2048;

const fn v4(a: u8, b: u8, c: u8, prefix: u8) -> Ipv4Net {
    Ipv4Net::new_assert(Ipv4Addr::new(a, b, c, 0), prefix)
}

const fn v6(a: u16, b: u16, prefix: u8) -> Ipv6Net {
    Ipv6Net::new_assert(Ipv6Addr::new(a, b, 0, 0, 0, 0, 0, 0), prefix)
}

/// From IANA's registry of special-purpose addresses, with multicast and the reserved top.
const SPECIAL_V4: [Ipv4Net; 14] = [
    v4(0, 0, 0, 8),
    v4(10, 0, 0, 8),
    v4(100, 64, 0, 10),
    v4(127, 0, 0, 8),
    v4(169, 254, 0, 16),
    v4(172, 16, 0, 12),
    v4(192, 0, 0, 24),
    v4(192, 0, 2, 24),
    v4(192, 88, 99, 24),
    v4(192, 168, 0, 16),
    v4(198, 18, 0, 15),
    v4(198, 51, 100, 24),
    v4(203, 0, 113, 24),
    v4(224, 0, 0, 3),
];

/// NAT64's well-known prefix (RFC 6052). The rest of such an address is the IPv4 one that it reaches.
const NAT64: Ipv6Net = v6(0x64, 0xff9b, 96);
/// Every other form that wraps an IPv4 address is outside this, or among the special ones within it.
const GLOBAL_V6: Ipv6Net = v6(0x2000, 0, 3);
const SPECIAL_V6: [Ipv6Net; 4] =
    [v6(0x2001, 0, 23), v6(0x2001, 0xdb8, 32), v6(0x2002, 0, 16), v6(0x3fff, 0, 20)];

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => !SPECIAL_V4.iter().any(|net| net.contains(&address)),
        IpAddr::V6(address) if NAT64.contains(&address) => {
            let [.., a, b, c, d] = address.octets();
            is_public([a, b, c, d].into())
        }
        IpAddr::V6(address) => {
            GLOBAL_V6.contains(&address) && !SPECIAL_V6.iter().any(|net| net.contains(&address))
        }
    }
}

/// Checks all that can be told from the URL itself. A name is checked each time that it is resolved.
pub(super) fn check_url(text: &str, allow_private: bool) -> Result<Url, String> {
    if text.len() > MOST_URL || text.contains(char::is_control) {
        return Err(format!("must have at most {MOST_URL} bytes, and no control character"));
    }
    let url = Url::parse(text).map_err(|error| format!("is not a URL: {error}"))?;
    let public = match url.host() {
        Some(Host::Ipv4(address)) => is_public(address.into()),
        Some(Host::Ipv6(address)) => is_public(address.into()),
        Some(Host::Domain(name)) => {
            name.trim_end_matches('.').rsplit('.').next() != Some("localhost")
        }
        None => false,
    };
    match url.scheme() {
        "http" | "https" if allow_private => Ok(url),
        "https" if public => Ok(url),
        "https" => Err("must be at a public address".to_owned()),
        _ => Err("must begin with https://".to_owned()),
    }
}

/// The answer to a request whose `field` has a URL with this `fault`.
pub(super) fn refusal(field: &str, fault: String) -> Error {
    Code::INVALID_WEBHOOK_URL.because(format!("`{field}` {fault}")).about(field)
}

/// Resolves a name only if every one of its addresses is public. The client connects to the very
/// addresses that were checked.
pub(super) struct PublicOnly;

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let addresses =
                all_public(tokio::net::lookup_host((name.as_str(), 0)).await?.collect())?;
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

fn all_public(addresses: Vec<SocketAddr>) -> Result<Vec<SocketAddr>, &'static str> {
    if addresses.iter().all(|address| is_public(address.ip())) {
        Ok(addresses)
    } else {
        Err("the name resolves to an address that is not public")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_https_to_a_public_address_passes_however_it_is_spelt() {
        let private = [
            "127.0.0.1",
            "127.1",
            "2130706433",
            "0x7f.0.0.1",
            "0177.0.0.1",
            "0.0.0.0",
            "10.1.2.3",
            "100.64.0.1",
            "169.254.0.7",
            "172.31.255.255",
            "192.168.0.1",
            "198.19.0.1",
            "224.0.0.1",
            "255.255.255.255",
            "[::1]",
            "[::]",
            "[::ffff:127.0.0.1]",
            "[64:ff9b::a00:1]",
            "[fe80::1]",
            "[fd00::1]",
            "[2002:a00:1::]",
            "[2001::1]",
            "[ff02::1]",
            "localhost",
            "LOCALHOST.",
            "a.localhost",
            "example.com@127.0.0.1",
        ];
        for host in private {
            let url = format!("https://{host}/hook");
            assert!(check_url(&url, false).is_err(), "{url}");
            assert!(check_url(&url, true).is_ok(), "{url}");
        }
        for host in ["example.com", "172.32.0.1", "100.128.0.1", "[2a00::1]:8443"] {
            assert!(check_url(&format!("https://{host}/hook"), false).is_ok(), "{host}");
            assert!(check_url(&format!("http://{host}/hook"), false).is_err(), "{host}");
        }
        for url in ["ftp://example.com", "file:///hook", "example.com", "https://example.com/\0"] {
            assert!(check_url(url, true).is_err(), "{url}");
        }
    }

    #[test]
    fn one_private_address_among_a_names_refuses_them_all() {
        let addresses = |texts: &[&str]| texts.iter().map(|text| text.parse().unwrap()).collect();
        assert!(all_public(addresses(&["172.32.0.1:0", "[2a00::1]:0"])).is_ok());
        assert!(all_public(addresses(&["172.32.0.1:0", "10.0.0.1:0"])).is_err());
    }

    #[test]
    fn an_address_behind_nat64_is_as_public_as_the_ipv4_address_in_it() {
        let public = |text: String| is_public(text.parse().unwrap());
        for special in SPECIAL_V4.iter().flat_map(|net| [net.network(), net.broadcast()]) {
            assert!(!public(format!("64:ff9b::{special}")), "{special}");
        }
        assert!(check_url("https://[64:ff9b::172.32.0.1]/hook", false).is_ok());
        let from_dns64 = ["172.32.0.1:0", "[64:ff9b::172.32.0.1]:0"].map(|it| it.parse().unwrap());
        assert!(all_public(from_dns64.to_vec()).is_ok());
        // Under other prefixes, such as the one for local use, the IPv4 address can be elsewhere.
        for prefix in ["64:ff9b:1::", "64:ff9b:1:a00:0:100:", "64:ff9b::1:"] {
            assert!(!public(format!("{prefix}172.32.0.1")), "{prefix}");
        }
    }

    #[tokio::test]
    async fn a_name_for_loopback_does_not_resolve() {
        let refusal = PublicOnly.resolve("localhost".parse().unwrap()).await.err().unwrap();
        assert!(refusal.to_string().contains("not public"));
    }
}
