//! A proxy on loopback, which serves a node under a sub-path and can answer in its place.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use crate::harness::Node;

/// A status with any headers after it, and a body.
pub type Answer = (String, String);
type Meddler = Box<dyn FnMut(&str, Answer) -> Answer + Send>;

pub struct Front {
    pub url: String,
    requests: Arc<Mutex<Vec<(String, Instant)>>>,
    meddler: Arc<Mutex<Meddler>>,
}

impl Front {
    pub fn of(node: &Node) -> Self {
        let (listener, client) = (TcpListener::bind("127.0.0.1:0").unwrap(), node.anonymous());
        let front = Self {
            url: format!("http://{}/sub/path", listener.local_addr().unwrap()),
            requests: Arc::default(),
            meddler: Arc::new(Mutex::new(Box::new(|_, answer| answer))),
        };
        let (requests, meddler) = (front.requests.clone(), front.meddler.clone());
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
                let Some(target) = head.first().and_then(|it| it.split(' ').nth(1)) else {
                    continue;
                };
                let path = target.strip_prefix("/sub/path").unwrap();
                requests.lock().unwrap().push((path.to_owned(), Instant::now()));
                let reply = client.get(path);
                let (head, body) =
                    meddler.lock().unwrap()(path, (reply.status.to_string(), reply.text));
                let rest = format!("Connection: close\r\nContent-Length: {}", body.len());
                write!(stream, "HTTP/1.1 {head}\r\n{rest}\r\n\r\n{body}").ok();
            }
        });
        front
    }

    /// From now on `meddler` is given each path with the node's answer, and gives the answer.
    pub fn meddle(&self, meddler: impl FnMut(&str, Answer) -> Answer + Send + 'static) {
        *self.meddler.lock().unwrap() = Box::new(meddler);
    }

    /// From now on each path that contains `part` gets this answer.
    pub fn answer(&self, part: &str, head: &str, body: &str) {
        let (part, own) = (part.to_owned(), (head.to_owned(), body.to_owned()));
        self.meddle(move |path, answer| if path.contains(&part) { own.clone() } else { answer });
    }

    /// When each request came whose path contains `part`.
    pub fn requests(&self, part: &str) -> Vec<Instant> {
        let requests = self.requests.lock().unwrap();
        requests.iter().filter(|(path, _)| path.contains(part)).map(|&(_, at)| at).collect()
    }
}
