//! The proxy that `HTTPS_PROXY`, `HTTP_PROXY` or `ALL_PROXY` names, less the hosts in `NO_PROXY`.

use std::time::Duration;

use hyper_util::client::proxy::matcher::Matcher;
use url::{Host, Url};

use super::guard::is_public;

/// Where a proxy is required, often it alone can look up outside names, and a question here is never answered.
const LONGEST_LOOKUP: Duration = Duration::from_secs(2);

/// The proxy's address, if a request to this one goes through it. A proxy is only the way out: the guard cannot see
/// where it connects to, and its loopback is not this machine's.
pub async fn for_address(proxies: &Matcher, url: &Url) -> Option<String> {
    let proxy = proxies.intercept(&url.origin().ascii_serialization().parse().ok()?)?;
    let is_inside = match url.host()? {
        Host::Ipv4(address) => !is_public(address.into()),
        Host::Ipv6(address) => !is_public(address.into()),
        Host::Domain(name) => leads_inside(name).await,
    };
    proxy.uri().authority().filter(|_| !is_inside).map(ToString::to_string)
}

async fn leads_inside(name: &str) -> bool {
    if name.trim_end_matches('.').rsplit('.').next() == Some("localhost") {
        return true;
    }
    let found = tokio::time::timeout(LONGEST_LOOKUP, tokio::net::lookup_host((name, 0))).await;
    found.into_iter().flatten().flatten().any(|found| !is_public(found.ip()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_outside_addresses_that_are_not_exempt_go_through_it() {
        let proxies = Matcher::builder().https("http://ada:pass@127.0.0.1:3128").no("198.51.100.0/24").build();
        let way = async |address: &str| for_address(&proxies, &address.parse().unwrap()).await;
        assert_eq!(way("https://203.0.113.7/orders").await.as_deref(), Some("127.0.0.1:3128"));
        for host in ["198.51.100.7", "127.0.0.1", "10.0.0.1", "[::1]", "localhost", "crm.localhost."] {
            assert_eq!(way(&format!("https://{host}")).await, None, "{host}");
        }
        assert_eq!(way("http://203.0.113.7").await, None);
    }

    #[tokio::test]
    async fn a_name_is_judged_by_what_it_resolves_to() {
        // The system resolves these without asking anyone.
        assert_eq!((leads_inside("127.0.0.1").await, leads_inside("203.0.113.7").await), (true, false));
    }
}
