//! The public keys that nodes have signed with. None is ever removed.

use chrono::{DateTime, Utc};
use fogwood_engine::{PublicKey, Timestamp};

use super::{Result, Store};

impl Store {
    pub async fn publish_key(&self, key: PublicKey) -> Result<()> {
        let query =
            sqlx::query_as("INSERT INTO signing_keys (key) VALUES ($1) ON CONFLICT DO NOTHING");
        self.run(query.bind(key.0)).await
    }

    /// Each key and when it was first used, oldest first.
    pub async fn keys(&self) -> Result<Vec<(PublicKey, Timestamp)>> {
        let query = sqlx::query_as("SELECT key, created_at FROM signing_keys ORDER BY created_at");
        let rows: Vec<([u8; 32], DateTime<Utc>)> = self.all(query).await?;
        Ok(rows.into_iter().map(|(key, at)| (PublicKey(key), at.into())).collect())
    }
}
