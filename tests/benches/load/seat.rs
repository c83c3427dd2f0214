//! A client that plays one seat as the manual advises: one request for each move, whose answer
//! waits for the seat's next decision and lists its actions.

use anyhow::{Result, ensure};
use memchr::memmem::find;

use crate::client::{Connection, Request};
use crate::scripts::Move;

pub struct Seat {
    pub connection: Connection,
    token: String,
    /// Whether the answer to its last move is still to be read.
    waiting: bool,
    /// The actions that its last answer listed, and what follows them.
    listed: Vec<u8>,
}

impl Seat {
    pub async fn open(address: &str, token: &str) -> Result<Self> {
        let connection = Connection::open(address).await?;
        Ok(Self { connection, token: token.to_owned(), waiting: false, listed: Vec::new() })
    }

    /// Waits until the seat has been offered `step`'s action. Only a seat's first decision, and one
    /// after a simultaneous move, needs a request of its own.
    pub async fn choose(&mut self, game: &str, step: &Move) -> Result<()> {
        self.read_answer().await?;
        if self.listed.is_empty() {
            let path = format!("{game}/actions?wait=30");
            self.connection
                .write(Request { path: &path, token: &self.token, ..Request::default() })
                .await?;
            self.waiting = true;
            self.read_answer().await?;
        }
        ensure!(
            find(&self.listed, step.action.as_bytes()).is_some(),
            "{} is not listed",
            step.action
        );
        Ok(())
    }

    pub async fn play(&mut self, game: &str, step: &Move) -> Result<()> {
        // The script fixes the order of simultaneous moves, so one is stored before the next is sent.
        let wait = if step.simultaneous { "" } else { "&wait=30" };
        let (path, key) =
            (format!("{game}/actions?include=actions{wait}"), format!("move-{}", step.seq));
        let request = Request { path: &path, token: &self.token, key: &key, body: &step.body };
        self.connection.write(request).await?;
        self.waiting = true;
        if step.simultaneous { self.read_answer().await } else { Ok(()) }
    }

    pub async fn read_answer(&mut self) -> Result<()> {
        if std::mem::take(&mut self.waiting) {
            let body = self.connection.answer().await?;
            let start = find(body, br#""actions":[{"#).unwrap_or(body.len());
            self.listed.clear();
            self.listed.extend_from_slice(&body[start..]);
        }
        Ok(())
    }
}
