//! Where an app may have a player sent back to, as RFC 8252 has it.

use url::{Host, Url};

const MOST_BYTES: usize = 2048;

pub struct RedirectUri {
    /// As the app wrote it, which is how it must write it again.
    pub text: String,
    url: Url,
}

impl RedirectUri {
    pub fn read(text: &str) -> Result<Self, &'static str> {
        // A parser drops or mends these, and so might the next one in another way.
        let is_plain = |byte: u8| byte.is_ascii_graphic() && byte != b'\\';
        if text.len() > MOST_BYTES || !text.bytes().all(is_plain) {
            return Err("must be at most 2048 ASCII characters, with no space or backslash");
        }
        let url = Url::parse(text).map_err(|_| "is not an absolute URI")?;
        if url.fragment().is_some() || !url.username().is_empty() || url.password().is_some() {
            return Err("must have no fragment, user name or password");
        }
        let is_loopback = match url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            Some(Host::Domain(name)) => name == "localhost",
            None => false,
        };
        let allowed = match url.scheme() {
            "https" => true,
            "http" => is_loopback,
            own => own.contains('.') && own.split('.').all(|label| !label.is_empty()),
        };
        if !allowed {
            return Err("must be HTTPS, HTTP to loopback, or an app's own scheme with a dot in \
                it, such as com.example.app:/callback");
        }
        Ok(Self { text: text.to_owned(), url })
    }

    /// Who gets the answer: a host in ASCII, or an app's own scheme with its colon. Such a URI's
    /// host decides nothing, and could pose as a site.
    pub fn host(&self) -> String {
        match (self.url.scheme(), self.url.host_str()) {
            ("http" | "https", Some(host)) => host.to_owned(),
            (scheme, _) => format!("{scheme}:"),
        }
    }

    /// The URI with `answer` added to its query.
    pub fn with<'a>(&self, answer: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
        let mut url = self.url.clone();
        url.query_pairs_mut().extend_pairs(answer);
        url.into()
    }

    /// Whether its own query could be taken for a part of the answer.
    pub fn has_parameter(&self, names: &[&str]) -> bool {
        self.url.query_pairs().any(|(name, _)| names.contains(&&*name))
    }
}
