//! Reads server-sent events.

use std::io::{BufRead, BufReader, Lines};

use serde_json::Value;
use ureq::BodyReader;

use super::contract;

#[derive(Debug, PartialEq)]
pub struct Message {
    pub id: Option<u64>,
    pub event: Option<String>,
    pub data: Value,
}

/// A stream's messages, without its heartbeats, until it closes or breaks. Dropping it hangs up.
/// One that is still being read a minute after it opened fails the test.
pub struct Stream {
    path: String,
    lines: Lines<BufReader<BodyReader<'static>>>,
}

impl Stream {
    pub(super) fn new(path: &str, body: BodyReader<'static>) -> Self {
        Self { path: path.to_owned(), lines: BufReader::new(body).lines() }
    }
}

impl Iterator for Stream {
    type Item = Message;

    fn next(&mut self) -> Option<Message> {
        let (mut id, mut event, mut data) = (None, None, String::new());
        loop {
            let line = match self.lines.next()?.map_err(ureq::Error::from) {
                Ok(line) => line,
                Err(ureq::Error::Timeout(_)) => panic!("gave up waiting on {}", self.path),
                Err(_) => return None,
            };
            match line.split_once(':').map(|(field, value)| (field, value.trim_start())) {
                Some(("id", value)) => id = Some(value.parse().unwrap()),
                Some(("event", value)) => event = Some(value.to_owned()),
                Some(("data", value)) => data.push_str(value),
                None if line.is_empty() && !data.is_empty() => break,
                _ => {}
            }
        }
        let (path, body) = (&self.path, serde_json::from_str(&data).expect(&data));
        if let Err(fault) =
            contract::check("GET", path, 200, Some("text/event-stream"), Some(&body))
        {
            panic!("a message of {path} broke the OpenAPI document: {fault}\n{data}");
        }
        Some(Message { id, event, data: body })
    }
}
