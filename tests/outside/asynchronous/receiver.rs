//! The far end of a webhook, on loopback.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Instant;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;

use crate::harness::{Client, Node, PATIENCE, eventually, validate};

/// In place of a status: keep the connection open and say nothing.
pub const SILENCE: u16 = 0;
pub const ALLOW_PRIVATE: [&str; 1] = ["--allow-private-webhooks"];

pub fn node_with_webhooks() -> Node {
    Node::builder().flags(&ALLOW_PRIVATE).start()
}

/// One request that was received.
pub struct Post {
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
    pub at: Instant,
    bytes: Vec<u8>,
}

/// A status, and any further lines of the head.
type Answer = (u16, String);

pub struct Receiver {
    pub url: String,
    answer: Arc<Mutex<Answer>>,
    posts: mpsc::Receiver<Post>,
}

impl Receiver {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/hook", listener.local_addr().unwrap());
        let (answer, (sender, posts)) =
            (Arc::new(Mutex::new((204, String::new()))), mpsc::channel());
        let shared = Arc::clone(&answer);
        thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let (answer, sender) = (shared.lock().unwrap().clone(), sender.clone());
                thread::spawn(move || serve(&connection, answer, &sender));
            }
        });
        Self { url, answer, posts }
    }

    pub fn answer_with(&self, status: u16) {
        *self.answer.lock().unwrap() = (status, String::new());
    }

    pub fn ask_to_wait(&self, status: u16, retry_after: &str) {
        *self.answer.lock().unwrap() = (status, format!("retry-after: {retry_after}\r\n"));
    }

    #[track_caller]
    pub fn next(&self) -> Post {
        self.posts.recv_timeout(PATIENCE).expect("a delivery arrives")
    }
}

fn serve(
    mut connection: &TcpStream,
    (status, more): Answer,
    posts: &mpsc::Sender<Post>,
) -> io::Result<()> {
    let mut reader = BufReader::new(connection);
    let mut head = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let path = head.next().unwrap_or_default().split(' ').nth(1).unwrap_or_default().to_owned();
    let header = |line: String| line.split_once(": ").map(|(k, v)| (k.into(), v.into()));
    let headers: HashMap<String, String> = head.filter_map(header).collect();
    let mut bytes = vec![0; headers.get("content-length").map_or(0, |n| n.parse().unwrap())];
    reader.read_exact(&mut bytes)?;
    let body = serde_json::from_slice(&bytes)?;
    posts.send(Post { path, headers, body, at: Instant::now(), bytes }).ok();
    if status == SILENCE {
        return io::copy(&mut reader, &mut io::sink()).map(drop);
    }
    write!(
        connection,
        "HTTP/1.1 {status} X\r\n{more}location: /elsewhere\r\ncontent-length: 0\r\n\r\n"
    )
}

/// A player's webhook, with a receiver of its own.
pub struct Hook {
    pub receiver: Receiver,
    /// `/v1/me/webhooks/{id}`
    pub path: String,
    owner: Client,
    secret: Vec<u8>,
}

impl Hook {
    pub fn add(owner: &Client) -> Self {
        Self::with(owner, json!({}))
    }

    pub fn with(owner: &Client, mut request: Value) -> Self {
        let receiver = Receiver::start();
        request["url"] = receiver.url.clone().into();
        let added = owner.post("/v1/me/webhooks", request).expect(201);
        Self::existing(owner, &added, receiver)
    }

    /// A webhook that already posts to `receiver`. `added` is the answer that added it.
    pub fn existing(owner: &Client, added: &Value, receiver: Receiver) -> Self {
        let secret = added["secret"].as_str().unwrap().strip_prefix("whsec_").unwrap();
        let path = format!("/v1/me/webhooks/{}", added["id"].as_str().unwrap());
        Self {
            receiver,
            path,
            owner: owner.clone(),
            secret: BASE64_STANDARD.decode(secret).unwrap(),
        }
    }

    /// The next request, which must be signed and, if it has a type, be as the document says.
    #[track_caller]
    pub fn next(&self) -> Post {
        let post = self.receiver.next();
        let (id, timestamp) = (&post.headers["webhook-id"], &post.headers["webhook-timestamp"]);
        let mac = Hmac::<Sha256>::new_from_slice(&self.secret).unwrap();
        let mac = mac.chain_update(format!("{id}.{timestamp}.")).chain_update(&post.bytes);
        let signature = BASE64_STANDARD.encode(mac.finalize().into_bytes());
        assert_eq!(post.headers["webhook-signature"], format!("v1,{signature}"));
        if post.body.get("type").is_some() {
            validate("/components/schemas/WebhookPayload", &post.body).unwrap();
        }
        post
    }

    /// The `data` of the next request, which must be of this type.
    #[track_caller]
    pub fn expect(&self, kind: &str) -> Value {
        let mut body = self.next().body;
        assert_eq!(body["type"], kind, "{body}");
        body["data"].take()
    }

    /// Queues a test, and gives the delivery's id.
    pub fn test(&self) -> Value {
        self.owner.post(&format!("{}/test", self.path), json!({})).expect(202)["id"].take()
    }

    /// The latest delivery, once `holds` is true of it.
    #[track_caller]
    pub fn latest_when(&self, holds: impl Fn(&Value) -> bool) -> Value {
        eventually("the attempt is noted", || Some(self.deliveries()[0].take()).filter(&holds))
    }

    /// Newest first.
    pub fn deliveries(&self) -> Value {
        self.owner.get(&format!("{}/deliveries", self.path)).ok()["deliveries"].take()
    }
}
