//! HTTP on a bare socket, for requests that are sent in pieces, all at once, or never finished.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::Value;

use super::PATIENCE;

/// A request's text. `headers` are whole lines, such as `Idempotency-Key: 1`.
pub fn request(line: &str, token: &str, headers: &[&str], body: &str) -> String {
    let mut text = format!("{line} HTTP/1.1\r\nHost: test\r\nContent-Length: {}\r\n", body.len());
    let bearer = (!token.is_empty()).then(|| format!("Authorization: Bearer {token}"));
    for header in headers.iter().copied().chain(bearer.as_deref()) {
        text.extend([header, "\r\n"]);
    }
    text + "\r\n" + body
}

/// One connection. Dropping it hangs up.
pub struct Wire(BufReader<TcpStream>);

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub retry_after: Option<u32>,
    /// `null` for a stream, whose body is left unread.
    pub body: Value,
}

impl Wire {
    pub fn try_send(address: &str, text: &str) -> std::io::Result<Self> {
        let mut socket = TcpStream::connect(address)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.set_nodelay(true)?;
        socket.write_all(text.as_bytes())?;
        Ok(Self(BufReader::new(socket)))
    }

    #[track_caller]
    pub fn send(address: &str, text: &str) -> Self {
        Self::try_send(address, text).unwrap()
    }

    pub fn try_more(&mut self, text: &str) -> std::io::Result<()> {
        self.0.get_mut().write_all(text.as_bytes())
    }

    #[track_caller]
    pub fn more(&mut self, text: &str) {
        self.try_more(text).unwrap();
    }

    /// `None` if the connection closes or breaks first.
    pub fn try_answer(&mut self) -> Option<Answer> {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            self.0.read_line(&mut head).ok().filter(|&length| length > 0)?;
        }
        let number =
            |name: &str| head.lines().find_map(|line| line.strip_prefix(name)?.parse().ok());
        let mut body = vec![0; number("content-length: ").unwrap_or(0_u32) as usize];
        self.0.read_exact(&mut body).ok()?;
        Some(Answer {
            status: head.split(' ').nth(1).unwrap().parse().unwrap(),
            retry_after: number("retry-after: "),
            body: serde_json::from_slice(&body).unwrap_or_default(),
        })
    }

    #[track_caller]
    pub fn answer(&mut self) -> Answer {
        self.try_answer().expect("the server answers")
    }

    /// Waits for the server to close the connection.
    #[track_caller]
    pub fn expect_closed(mut self) {
        if let Err(error) = self.0.read_to_end(&mut Vec::new()) {
            assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset);
        }
    }
}

/// Sends every request, each on its own connection, before it reads any answer.
pub fn all_at_once<'a>(requests: impl Iterator<Item = (&'a str, String)>) -> Vec<Answer> {
    let wires: Vec<_> = requests.map(|(address, text)| Wire::send(address, &text)).collect();
    wires.into_iter().map(|mut wire| wire.answer()).collect()
}
