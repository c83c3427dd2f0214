//! How nodes tell each other what changed: by `NOTIFY`, after the commit. Within the commit, it
//! would make all commits queue for one lock.

use std::convert::Infallible;
use std::time::Duration;

use fogwood_engine::GameId;
use serde::{Deserialize, Serialize};
use sqlx::Executor;
use tokio::time::{sleep, timeout};
use uuid::Uuid;

use super::{Live, Topic};
use crate::db::{self, Db, TIMEOUT};
use crate::json::json_text;
use crate::locks::lock;

const CHANNEL: &str = "fogwood";
/// A payload must stay under 8,000 bytes.
const HINTS_IN_PAYLOAD: usize = 80;
/// Hints gather for this long after each sending, so that a busy node sends few statements.
const GATHER: Duration = Duration::from_millis(50);
const RECONNECT: Duration = Duration::from_millis(200);

#[derive(Serialize, Deserialize)]
struct Payload {
    node: Uuid,
    hints: Vec<(Topic, Option<GameId>)>,
}

impl Live {
    /// Sends this node's hints and receives the others', for ever.
    pub async fn exchange_hints(&self, db: &Db) {
        let node = Uuid::new_v4();
        let receiving = async {
            loop {
                let Err(error) = self.receive(db, node).await;
                tracing::debug!(%error, "listening for other nodes failed");
                sleep(RECONNECT).await;
            }
        };
        tokio::join!(self.send(db, node), receiving);
    }

    async fn send(&self, db: &Db, node: Uuid) {
        loop {
            self.outbox_filled.notified().await;
            let hints = Vec::from_iter(lock(&self.outbox).drain());
            let payload = |hints: &[_]| json_text(&Payload { node, hints: hints.to_vec() });
            let payloads: Vec<_> = hints.chunks(HINTS_IN_PAYLOAD).map(payload).collect();
            let query = sqlx::query_as("SELECT pg_notify($1, it) FROM unnest($2::text[]) it");
            let _ = db.run(query.bind(CHANNEL).bind(payloads)).await;
            sleep(GATHER).await;
        }
    }

    async fn receive(&self, db: &Db, node: Uuid) -> db::Result<Infallible> {
        let mut listener = db.listen(CHANNEL).await?;
        loop {
            let Ok(received) = timeout(TIMEOUT, listener.try_recv()).await else {
                // A connection that was cut without a word looks just like a quiet one.
                timeout(TIMEOUT, listener.execute("SELECT")).await??;
                continue;
            };
            let cut_off = || db::Error::Unavailable("the listener was cut off".to_owned());
            let payload = serde_json::from_str::<Payload>(received?.ok_or_else(cut_off)?.payload());
            for (topic, game) in
                payload.into_iter().filter(|it| it.node != node).flat_map(|it| it.hints)
            {
                self.wake(topic, game, None);
            }
        }
    }
}
