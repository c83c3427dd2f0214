//! Connections that are never reused after a statement was cut short.

use sqlx::pool::PoolConnection;
use sqlx::{PgConnection, PgPool, Postgres};

/// Makes a commit mean "on disk" whatever the database's default, and bounds what a node that has
/// gone away can leave running.
pub(super) async fn configure(connection: &mut PgConnection) -> sqlx::Result<()> {
    let settings = "SET statement_timeout = '10s'; SET jit = off;
        SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') = 'off'";
    sqlx::Executor::execute(connection, settings).await.map(drop)
}

/// A pooled connection that is closed unless it is given back. The pool would otherwise wait for
/// the rest of an abandoned statement, for ever if the database has stopped answering.
pub(super) struct Lease(Option<PoolConnection<Postgres>>);

impl Lease {
    pub async fn take(pool: &PgPool) -> sqlx::Result<Self> {
        Ok(Self(Some(pool.acquire().await?)))
    }

    pub fn connection(&mut self) -> &mut PgConnection {
        self.0.as_mut().expect("a lease has its connection until it ends")
    }

    pub fn give_back(mut self) {
        self.0.take();
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        drop(self.0.take().map(PoolConnection::detach));
    }
}
