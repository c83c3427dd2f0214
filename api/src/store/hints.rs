//! How nodes tell each other that something changed. A hint can be lost, so what it is about can
//! also be polled.

use fogwood_engine::{GameId, PlayerId};
use sqlx::postgres::{PgListener, PgPoolOptions};
use tokio::time::timeout;
use uuid::Uuid;

use super::{Error, PATIENCE, Result, Store};

const CHANNEL: &str = "fogwood";
/// A payload must stay under 8,000 bytes.
const TOPICS_IN_PAYLOAD: usize = 200;

/// Something that can be followed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topic {
    /// Its log grew.
    Game(GameId),
    /// One of their games started, ended, or began to wait on them.
    Player(PlayerId),
    /// It was revoked.
    Token(Uuid),
}

impl Topic {
    /// What [`Store::versions`] gives while nothing has happened, where that is known beforehand.
    pub fn first_version(self) -> Option<i64> {
        matches!(self, Self::Token(_)).then_some(1)
    }

    fn parts(self) -> (&'static str, Uuid) {
        match self {
            Self::Game(id) => ("g", id.uuid()),
            Self::Player(id) => ("p", id.uuid()),
            Self::Token(id) => ("t", id),
        }
    }

    fn read(word: &str) -> Option<Self> {
        let (kind, id) = word.split_at_checked(1)?;
        let id: Uuid = id.parse().ok()?;
        match kind {
            "g" => Some(Self::Game(id.into())),
            "p" => Some(Self::Player(id.into())),
            "t" => Some(Self::Token(id)),
            _ => None,
        }
    }
}

/// A connection that receives other nodes' hints.
pub struct Listener {
    connection: PgListener,
    own_prefix: String,
}

impl Listener {
    /// The next hints, or none after a quiet spell. An error means that some may have been lost.
    pub async fn next(&mut self) -> Result<Vec<Topic>> {
        let Ok(notification) = timeout(PATIENCE, self.connection.try_recv()).await else {
            // A connection that was cut without a word looks just like a quiet one.
            timeout(PATIENCE, sqlx::Executor::execute(&mut self.connection, "SELECT")).await??;
            return Ok(Vec::new());
        };
        let notification = notification?
            .ok_or_else(|| Error::Unavailable("the listener was cut off".to_owned()))?;
        if notification.payload().starts_with(&self.own_prefix) {
            return Ok(Vec::new());
        }
        Ok(notification.payload().split(' ').filter_map(Topic::read).collect())
    }
}

impl Store {
    /// Listens for the hints of every node but `node`.
    pub async fn listen(&self, node: Uuid) -> Result<Listener> {
        let pool = PgPoolOptions::new().max_connections(1).max_lifetime(None).idle_timeout(None);
        let pool = pool.connect_lazy_with(self.options.clone());
        let listening = async {
            let mut connection = PgListener::connect_with(&pool).await?;
            connection.eager_reconnect(false);
            connection.listen(CHANNEL).await?;
            Ok(Listener { connection, own_prefix: format!("n{node}") })
        };
        timeout(PATIENCE, listening).await?
    }

    /// Sends hints from `node`. This is apart from any append, since a `NOTIFY` makes commits queue
    /// for one lock.
    pub async fn hint(&self, node: Uuid, topics: &[Topic]) -> Result<()> {
        let payload = |topics: &[Topic]| {
            topics.iter().map(|topic| topic.parts()).fold(
                format!("n{node}"),
                |mut payload, (kind, id)| {
                    payload.extend([
                        " ",
                        kind,
                        id.simple().encode_lower(&mut Uuid::encode_buffer()),
                    ]);
                    payload
                },
            )
        };
        let payloads: Vec<_> = topics.chunks(TOPICS_IN_PAYLOAD).map(payload).collect();
        let query = sqlx::query_as("SELECT pg_notify($1, payload) FROM unnest($2::text[]) payload");
        self.run(query.bind(CHANNEL).bind(payloads)).await
    }

    /// For each topic, a number that changes whenever a hint about it is due.
    pub async fn versions(&self, topics: &[Topic]) -> Result<Vec<i64>> {
        let (kinds, ids): (Vec<_>, Vec<_>) = topics.iter().map(|topic| topic.parts()).unzip();
        let query = sqlx::query_as(
            "SELECT coalesce(CASE kind
                 WHEN 'g' THEN (SELECT coalesce(-2 - damaged_seq, seq) FROM games WHERE id = topic.id)
                 WHEN 't' THEN (SELECT 1 FROM tokens WHERE id = topic.id)
                 ELSE (SELECT sum(hashtext((SELECT hash FROM games WHERE id = game_id)::text))
                       FROM members
                       WHERE player_id = topic.id AND ended_at > now() - interval '1 minute')
             END, -1)::bigint
             FROM unnest($1::text[], $2::uuid[]) WITH ORDINALITY AS topic (kind, id, n) ORDER BY n",
        );
        Ok(self
            .all(query.bind(kinds).bind(ids))
            .await?
            .into_iter()
            .map(|(version,)| version)
            .collect())
    }
}
