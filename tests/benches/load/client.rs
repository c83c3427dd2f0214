//! Just enough HTTP/1.1 for a driver that shares its cores with the server.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

pub struct Connection {
    socket: TcpStream,
    buffer: Vec<u8>,
}

/// A request. Empty parts are left out.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    pub path: &'a str,
    pub token: &'a str,
    pub key: &'a str,
    /// Makes it a `POST`.
    pub body: &'a str,
}

impl Connection {
    pub async fn open(address: &str) -> Result<Self> {
        let socket = TcpStream::connect(address).await?;
        socket.set_nodelay(true)?;
        Ok(Self { socket, buffer: Vec::new() })
    }

    /// The body of the answer. Anything but success ends the benchmark.
    pub async fn send(&mut self, request: Request<'_>) -> Result<&[u8]> {
        self.write(request).await?;
        self.answer().await.with_context(|| request.path.to_owned())
    }

    /// The body of the answer to what was written last.
    pub async fn answer(&mut self) -> Result<&[u8]> {
        let (status, start, length) = self.head().await?;
        while self.buffer.len() < start + length {
            self.fill().await?;
        }
        let body = &self.buffer[start..];
        ensure!(status < 300, "{status} {}", String::from_utf8_lossy(body));
        Ok(body)
    }

    pub async fn json<T: DeserializeOwned>(&mut self, request: Request<'_>) -> Result<T> {
        Ok(serde_json::from_slice(self.send(request).await?)?)
    }

    /// Gives the connection over to server-sent events.
    pub async fn follow(mut self, request: Request<'_>) -> Result<Stream> {
        self.write(request).await?;
        let (status, ..) = self.head().await?;
        ensure!(status == 200, "{}: {status}", request.path);
        Ok(Stream(self))
    }

    /// Sends a request, without waiting for its answer.
    pub async fn write(&mut self, Request { path, token, key, body }: Request<'_>) -> Result<()> {
        let out = &mut self.buffer;
        out.clear();
        write!(
            out,
            "{} {path} HTTP/1.1\r\nhost: bench\r\n",
            if body.is_empty() { "GET" } else { "POST" }
        )?;
        for (name, value) in [("authorization: Bearer", token), ("idempotency-key:", key)] {
            if !value.is_empty() {
                write!(out, "{name} {value}\r\n")?;
            }
        }
        if !body.is_empty() {
            write!(out, "content-type: application/json\r\ncontent-length: {}\r\n", body.len())?;
        }
        write!(out, "\r\n{body}")?;
        self.socket.write_all(out).await?;
        self.buffer.clear();
        Ok(())
    }

    /// The answer's status, and where its body starts and how long it is.
    async fn head(&mut self) -> Result<(u16, usize, usize)> {
        loop {
            self.fill().await?;
            let mut headers = [httparse::EMPTY_HEADER; 24];
            let mut head = httparse::Response::new(&mut headers);
            if let httparse::Status::Complete(start) = head.parse(&self.buffer)? {
                let length = head.headers.iter().find(|header| header.name == "content-length");
                let length =
                    length.map_or(Ok("0"), |header| str::from_utf8(header.value))?.parse()?;
                return Ok((head.code.context("no status")?, start, length));
            }
        }
    }

    async fn fill(&mut self) -> Result<()> {
        self.buffer.reserve(4096);
        ensure!(self.socket.read_buf(&mut self.buffer).await? > 0, "the server hung up");
        Ok(())
    }
}

pub struct Stream(Connection);

impl Stream {
    /// Reads and drops whatever comes.
    pub async fn drain(mut self) -> Result<()> {
        loop {
            self.0.buffer.clear();
            self.0.fill().await?;
        }
    }

    /// Waits until all of event `seq` has arrived. No chunk's framing falls within a message.
    pub async fn until(&mut self, seq: u32) -> Result<()> {
        let id = format!("\nid: {seq}\n");
        loop {
            let text = &self.0.buffer;
            let find =
                |from, what: &[u8]| memchr::memmem::find(&text[from..], what).map(|at| from + at);
            if let Some(end) = find(0, id.as_bytes()).and_then(|start| find(start, b"\n\n")) {
                self.0.buffer.drain(..=end);
                return Ok(());
            }
            self.0.fill().await?;
        }
    }
}
