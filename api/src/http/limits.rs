//! Limits on what one client can ask of a node. `docs/api.md` states them.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::{IpAddr, SocketAddr};
use std::num::NonZero;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use actix_web::HttpRequest;
use fogwood_engine::PlayerId;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, RateLimiter};
use ipnet::IpNet;

use crate::accounts::{Network, TokenDigest};
use crate::budget::Budget;
use crate::error::{Code, Result};
use crate::locks::lock;

pub const BODY_BYTES: usize = 64 << 10;
/// How long a client has for a request's head, and again for its body.
pub const SLOW_WRITER: Duration = Duration::from_secs(10);
/// How long a client may leave an answer unread once its buffers are full.
#[cfg(target_os = "linux")]
pub const SLOW_READER: Duration = Duration::from_secs(30);

/// Streams and long polls on one node.
const FOLLOWERS: usize = 200;
/// How many clients' budgets a node remembers.
const BUDGETS: usize = 16_384;

/// Who is counted: a player, or without a token an address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Client {
    Player(PlayerId),
    Address(IpAddr),
}

type Followers = Arc<Mutex<HashMap<Client, usize>>>;

struct Rates {
    tokens: DefaultKeyedRateLimiter<TokenDigest>,
    addresses: DefaultKeyedRateLimiter<IpAddr>,
    registrations: DefaultKeyedRateLimiter<IpAddr>,
    sign_ins: DefaultKeyedRateLimiter<IpAddr>,
    mails: DefaultKeyedRateLimiter<IpAddr>,
    budgets: quick_cache::sync::Cache<Client, Arc<Budget>>,
}

pub struct Limits {
    /// `None` when limits are off.
    rates: Option<Arc<Rates>>,
    followers: Followers,
    trusted_proxies: Vec<IpNet>,
}

fn rate<K: Clone + Eq + Hash>(one_every: Duration, burst: u32) -> DefaultKeyedRateLimiter<K> {
    let quota = governor::Quota::with_period(one_every).zip(NonZero::new(burst));
    let (quota, burst) = quota.expect("a rate is above zero");
    RateLimiter::keyed(quota.allow_burst(burst))
}

fn check<K: Clone + Eq + Hash>(
    rate: &DefaultKeyedRateLimiter<K>,
    key: &K,
    what: &str,
) -> Result<()> {
    rate.check_key(key).map_err(|until| {
        Code::RATE_LIMITED
            .because(format!("too many {what}"))
            .retry_after(until.wait_time_from(rate.clock().now()))
    })
}

impl Limits {
    pub fn new(on: bool, trusted_proxies: Vec<IpNet>) -> Self {
        let rates = on.then(|| {
            Arc::new(Rates {
                tokens: rate(Duration::from_millis(10), 1000),
                addresses: rate(Duration::from_millis(2), 5000),
                registrations: rate(Duration::from_secs(30), 60),
                sign_ins: rate(Duration::from_secs(1), 120),
                mails: rate(Duration::from_secs(120), 30),
                budgets: quick_cache::sync::Cache::new(BUDGETS),
            })
        });
        if let Some(rates) = rates.clone() {
            // Forgets the clients whose allowance is full again.
            tokio::spawn(async move {
                loop {
                    tokio::time::sleep(Duration::from_secs(10)).await;
                    rates.tokens.retain_recent();
                    rates.addresses.retain_recent();
                    rates.registrations.retain_recent();
                    rates.sign_ins.retain_recent();
                    rates.mails.retain_recent();
                }
            });
        }
        Self { rates, followers: Followers::default(), trusted_proxies }
    }

    pub fn admit(&self, request: &HttpRequest, token: Option<TokenDigest>) -> Result<()> {
        let Some(rates) = &self.rates else { return Ok(()) };
        // The address first, so that made-up tokens cannot fill the table.
        check(&rates.addresses, &self.address(request), "requests from this address")?;
        token.map_or(Ok(()), |token| check(&rates.tokens, &token, "requests with this token"))
    }

    pub fn admit_registration(&self, request: &HttpRequest) -> Result<()> {
        let Some(rates) = &self.rates else { return Ok(()) };
        check(&rates.registrations, &self.address(request), "registrations from this address")
    }

    /// Counts a request that hashes a password or stores a grant, and says where it is from.
    pub fn admit_sign_in(&self, request: &HttpRequest) -> Result<Network> {
        let address = self.address(request);
        if let Some(rates) = &self.rates {
            check(&rates.sign_ins, &address, "sign-ins from this address")?;
        }
        Ok(address.into())
    }

    /// The same, for a request that has a link mailed.
    pub fn admit_mail(&self, request: &HttpRequest) -> Result<Network> {
        if let Some(rates) = &self.rates {
            check(&rates.mails, &self.address(request), "requests for mail from this address")?;
        }
        self.admit_sign_in(request)
    }

    /// Who pays for the request's costly work, unless limits are off.
    pub fn budget(&self, request: &HttpRequest, player: Option<PlayerId>) -> Option<Arc<Budget>> {
        let budgets = &self.rates.as_ref()?.budgets;
        budgets
            .get_or_insert_with(&self.client(request, player), || Ok::<_, ()>(Arc::default()))
            .ok()
    }

    /// A place for one more stream or long poll.
    pub fn follower(
        &self,
        request: &HttpRequest,
        player: Option<PlayerId>,
    ) -> Result<FollowerPlace> {
        let client = self.client(request, player);
        let mut followers = lock(&self.followers);
        let count = followers.entry(client).or_default();
        if self.rates.is_some() && *count >= FOLLOWERS {
            let detail = format!("a player can have {FOLLOWERS} streams and long polls at a time");
            return Err(Code::QUOTA_EXCEEDED.because(detail));
        }
        *count += 1;
        Ok(FollowerPlace { followers: Arc::clone(&self.followers), client })
    }

    fn client(&self, request: &HttpRequest, player: Option<PlayerId>) -> Client {
        player.map_or_else(|| Client::Address(self.address(request)), Client::Player)
    }

    fn address(&self, request: &HttpRequest) -> IpAddr {
        let peer = request.peer_addr().map_or(IpAddr::from([0; 4]), |peer| peer.ip());
        let forwarded = request
            .headers()
            .get_all("x-forwarded-for")
            .flat_map(|line| line.as_bytes().split(|&byte| byte == b','));
        // Split first, so that a client's stray bytes cannot hide what the proxy added to the line.
        let hops = forwarded.map(|hop| str::from_utf8(hop).unwrap_or_default());
        client_address(peer, hops, &self.trusted_proxies)
    }
}

/// The nearest hop that is not a trusted proxy. An IPv6 client counts as its /64, which it owns.
fn client_address<'a>(
    peer: IpAddr,
    forwarded: impl DoubleEndedIterator<Item = &'a str>,
    trusted: &[IpNet],
) -> IpAddr {
    let mut hops = forwarded.rev().map(str::trim).filter(|hop| !hop.is_empty()).map_while(hop);
    let mut address = peer.to_canonical();
    while trusted.iter().any(|network| network.contains(&address))
        && let Some(hop) = hops.next()
    {
        address = hop.to_canonical();
    }
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => IpAddr::V6((address.to_bits() >> 64 << 64).into()),
    }
}

/// An entry of `X-Forwarded-For`. Some proxies add the port, or put IPv6 in brackets.
fn hop(text: &str) -> Option<IpAddr> {
    let with_port = text.parse::<SocketAddr>().map(|address| address.ip());
    with_port.or_else(|_| text.trim_matches(['[', ']']).parse()).ok()
}

/// Reads a network such as `10.0.0.0/8`, or one address.
pub fn network(text: &str) -> std::result::Result<IpNet, String> {
    let network = text.parse().ok().or_else(|| text.parse::<IpAddr>().ok().map(IpNet::from));
    network.ok_or_else(|| "expected an address, or a network such as 10.0.0.0/8".to_owned())
}

/// Counts against its client until it is dropped.
pub struct FollowerPlace {
    followers: Followers,
    client: Client,
}

impl Drop for FollowerPlace {
    fn drop(&mut self) {
        let mut followers = lock(&self.followers);
        match followers.get_mut(&self.client) {
            Some(count @ 2..) => *count -= 1,
            _ => drop(followers.remove(&self.client)),
        }
    }
}

#[cfg(test)]
mod tests {
    use actix_web::test::TestRequest;

    use super::*;

    /// Not a test from outside, since on a busy machine a debug build cannot be asked this fast.
    #[tokio::test]
    async fn an_address_has_a_rate_of_its_own_unless_limits_are_off() {
        let from = |peer: &str| TestRequest::default().peer_addr(peer.parse().unwrap());
        let [one, other] = ["192.0.2.1:1", "192.0.2.2:1"].map(|peer| from(peer).to_http_request());
        let first_refusal = |limits: &Limits| {
            (0..50_000).find_map(|passed| Some((passed, limits.admit(&one, None).err()?)))
        };
        let limits = Limits::new(true, Vec::new());
        let (passed, refusal) = first_refusal(&limits).unwrap();
        assert!(passed >= 5000 && refusal.is(Code::RATE_LIMITED), "{passed}: {refusal}");
        assert!(refusal.detail.contains("address") && refusal.retry_after == Some(1));
        limits.admit(&other, None).unwrap();
        assert!(first_refusal(&Limits::new(false, Vec::new())).is_none());
    }

    #[test]
    fn forwarded_addresses_are_believed_only_as_far_as_the_proxies_are_trusted() {
        let trusted = [network("10.0.0.0/8").unwrap()];
        let client = |peer: &str, forwarded: &str| {
            client_address(peer.parse().unwrap(), forwarded.split(','), &trusted).to_string()
        };
        assert_eq!(client("192.0.2.1", "192.0.2.9"), "192.0.2.1");
        assert_eq!(client("10.0.0.1", "192.0.2.8, 192.0.2.9, 10.0.0.2"), "192.0.2.9");
        assert_eq!(client("::ffff:10.0.0.1", "2001:db8::5"), "2001:db8::");
        assert_eq!(client("10.0.0.1", "192.0.2.9, nonsense"), "10.0.0.1");
        assert_eq!(client("10.0.0.1", "192.0.2.9:51234, , 10.0.0.2:80"), "192.0.2.9");
        for hop in ["[2001:db8::5]:51234", "[2001:db8::5]"] {
            assert_eq!(client("10.0.0.1", hop), "2001:db8::");
        }
    }
}
