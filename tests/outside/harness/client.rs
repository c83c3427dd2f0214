//! An HTTP client that fails the test on any answer which the OpenAPI document does not describe.

use serde_json::Value;
use ureq::http::{HeaderMap, Request, Response};
use ureq::{Agent, Body};

use super::stream::Stream;
use super::{Node, PATIENCE, contract};

#[derive(Clone)]
pub struct Client {
    /// The player's id, if the client came from [`Node::register`].
    pub id: String,
    pub token: String,
    address: String,
    headers: Vec<(String, String)>,
    agent: Agent,
}

impl Client {
    pub fn new(address: &str) -> Self {
        let config = Agent::config_builder().http_status_as_error(false).max_redirects(0);
        let agent = config.proxy(None).timeout_global(Some(PATIENCE)).build().into();
        let (id, token, headers) = Default::default();
        Self { id, token, address: address.to_owned(), headers, agent }
    }

    /// The same player, on another node.
    pub fn at(&self, node: &Node) -> Self {
        Self { address: node.address().to_owned(), ..self.clone() }
    }

    pub fn with_token(&self, token: &str) -> Self {
        let client = self.with_header("authorization", &format!("Bearer {token}"));
        Self { token: token.to_owned(), ..client }
    }

    pub fn with_key(&self, idempotency_key: &str) -> Self {
        self.with_header("idempotency-key", idempotency_key)
    }

    pub fn with_header(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        client.headers.push((name.to_owned(), value.to_owned()));
        client
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "")
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send("POST", path, body.to_string())
    }

    #[track_caller]
    pub fn put(&self, path: &str, body: Value) -> Reply {
        self.send("PUT", path, body.to_string())
    }

    #[track_caller]
    pub fn patch(&self, path: &str, body: Value) -> Reply {
        self.send("PATCH", path, body.to_string())
    }

    #[track_caller]
    pub fn delete(&self, path: &str) -> Reply {
        self.send("DELETE", path, "")
    }

    /// Revokes the token that this client uses.
    #[track_caller]
    pub fn revoke(&self) {
        let tokens = self.get("/v1/me/tokens").ok()["tokens"].take();
        let own = tokens.as_array().unwrap().iter().find(|token| token["current"] == true).unwrap();
        self.delete(&format!("/v1/me/tokens/{}", own["id"].as_str().unwrap())).expect(204);
    }

    /// Any method and any bytes. A body is labelled as JSON unless a header says otherwise.
    #[track_caller]
    pub fn send(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Reply {
        self.try_send(method, path, body).expect("the server answers")
    }

    /// For when the server may be gone.
    #[track_caller]
    pub fn try_send(
        &self,
        method: &str,
        path: &str,
        body: impl AsRef<[u8]>,
    ) -> Result<Reply, ureq::Error> {
        Reply::read(method, path, self.open(method, path, body.as_ref())?)
    }

    /// Opens server-sent events. To see a stream refused, use [`Self::get`].
    #[track_caller]
    pub fn stream(&self, path: &str) -> Stream {
        self.try_stream(path).expect("the server answers")
    }

    /// For when the server may be gone.
    #[track_caller]
    pub fn try_stream(&self, path: &str) -> Result<Stream, ureq::Error> {
        let response = self.open("GET", path, &[])?;
        assert_eq!(response.status(), 200, "{:?}", Reply::read("GET", path, response));
        assert_eq!(media_type(response.headers()), Some("text/event-stream"));
        Ok(Stream::new(path, response.into_body().into_reader()))
    }

    fn open(&self, method: &str, path: &str, body: &[u8]) -> Result<Response<Body>, ureq::Error> {
        let mut request = Request::builder().method(method);
        request = request.uri(format!("http://{}{path}", self.address));
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        if body.is_empty() && !["POST", "PUT", "PATCH"].contains(&method) {
            return self.agent.run(request.body(())?);
        }
        let labelled = request.headers_ref().is_some_and(|all| all.contains_key("content-type"));
        if !labelled && !body.is_empty() {
            request = request.header("content-type", "application/json");
        }
        self.agent.run(request.body(body)?)
    }
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub text: String,
    /// `null` unless the answer is JSON.
    pub body: Value,
    headers: HeaderMap,
}

impl Reply {
    #[track_caller]
    fn read(method: &str, path: &str, response: Response<Body>) -> Result<Self, ureq::Error> {
        let (head, mut body) = response.into_parts();
        let text = String::from_utf8_lossy(&body.with_config().read_to_vec()?).into_owned();
        let (status, media_type) = (head.status.as_u16(), media_type(&head.headers));
        let is_json = media_type.is_some_and(|name| name.ends_with("json")) && method != "HEAD";
        let body = is_json.then(|| serde_json::from_str(&text).expect(&text));
        if let Err(fault) = contract::check(method, path, status, media_type, body.as_ref()) {
            panic!("{method} {path} broke the OpenAPI document: {fault}\n{status} {text}");
        }
        Ok(Self { status, text, body: body.unwrap_or_default(), headers: head.headers })
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The body of an answer that must have this status.
    #[track_caller]
    pub fn expect(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        self.body
    }

    #[track_caller]
    pub fn ok(self) -> Value {
        self.expect(200)
    }

    /// The body of an answer that must be this error.
    #[track_caller]
    pub fn problem(self, status: u16, code: &str) -> Value {
        let found = (self.status, self.body["code"].as_str());
        assert_eq!(found, (status, Some(code)), "{}", self.text);
        self.body
    }
}

fn media_type(headers: &HeaderMap) -> Option<&str> {
    headers.get("content-type")?.to_str().ok()?.split(';').next()
}
