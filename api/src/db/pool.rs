//! Pools of connections. Each runs one statement at a time, and gives up on a silent database.

use std::sync::Arc;
use std::time::Duration;

use deadpool::managed::{Manager, Metrics, Pool, PoolError, RecycleResult};
use sqlx::postgres::{PgArguments, PgListener, PgPoolOptions, PgRow};
use sqlx::query::QueryAs;
use sqlx::{Connection, Executor, FromRow, PgConnection, Postgres};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::{Error, Result, Target};

/// How long a statement may take, queueing included.
pub const TIMEOUT: Duration = Duration::from_secs(3);
/// How many statements may wait for one pool before more are refused.
const MOST_WAITING: usize = 1024;
/// A connection that has been idle for longer is tested before it is used.
const TRUSTED_IDLE: Duration = Duration::from_millis(100);

/// Makes a commit mean "on disk" whatever the database's default, and bounds what a node that has
/// gone away can leave running.
const SESSION: &str = "SET statement_timeout = '10s'; SET jit = off;
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'";

type Query<'q, T> = QueryAs<'q, Postgres, T, PgArguments>;

/// A pool. Its clones share its connections.
#[derive(Clone)]
pub struct Db {
    pool: Pool<Connector>,
    waiting: Arc<Semaphore>,
}

impl Db {
    pub(super) fn new(target: Arc<Target>, size: usize, settings: &'static str) -> Self {
        let pool = Pool::builder(Connector { target, settings }).max_size(size).build();
        Self {
            pool: pool.expect("a pool without timeouts needs no runtime"),
            waiting: Arc::new(Semaphore::new(MOST_WAITING)),
        }
    }

    /// Another pool on the same database, for work that must not queue behind other work. Each of
    /// its connections first runs `settings`.
    pub fn separate_pool(&self, size: usize, settings: &'static str) -> Self {
        Self::new(self.pool.manager().target.clone(), size, settings)
    }

    /// The rows of a statement, once it has committed.
    pub async fn all<T>(&self, query: Query<'_, T>) -> Result<Vec<T>>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        let _place = self.waiting.try_acquire().map_err(|_| Error::Overloaded)?;
        let rows = async {
            let mut pooled = self.pool.get().await.map_err(|error| match error {
                PoolError::Backend(error) => Error::Unavailable(error.to_string()),
                _ => Error::Unavailable("its pool is closed".to_owned()),
            })?;
            // The connection goes back only after a success, so one that was cut short is closed.
            let mut connection = pooled.take().expect("the pool drops empty places");
            let rows = query.fetch_all(&mut connection).await?;
            *pooled = Some(connection);
            Ok(rows)
        };
        timeout(TIMEOUT, rows).await?
    }

    pub async fn first<T>(&self, query: Query<'_, T>) -> Result<Option<T>>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        Ok(self.all(query).await?.into_iter().next())
    }

    pub async fn run(&self, query: Query<'_, ()>) -> Result<()> {
        self.all(query).await.map(drop)
    }

    /// A connection of its own, which listens on `channel`.
    pub async fn listen(&self, channel: &str) -> Result<PgListener> {
        let pool = PgPoolOptions::new().max_connections(1).max_lifetime(None).idle_timeout(None);
        let listening = async {
            let pool = pool.connect_lazy_with(self.pool.manager().target.working_options().await?);
            let mut listener = PgListener::connect_with(&pool).await?;
            listener.eager_reconnect(false);
            listener.listen(channel).await?;
            Ok(listener)
        };
        timeout(TIMEOUT, listening).await?
    }
}

struct Connector {
    target: Arc<Target>,
    settings: &'static str,
}

impl Manager for Connector {
    /// `None` once its connection has been closed.
    type Type = Option<PgConnection>;
    type Error = sqlx::Error;

    async fn create(&self) -> sqlx::Result<Self::Type> {
        let mut connection = self.target.connect().await?;
        connection.execute(SESSION).await?;
        connection.execute(self.settings).await?;
        Ok(Some(connection))
    }

    async fn recycle(&self, place: &mut Self::Type, used: &Metrics) -> RecycleResult<sqlx::Error> {
        let connection = place.as_mut().ok_or(sqlx::Error::PoolClosed)?;
        if used.last_used() > TRUSTED_IDLE {
            connection.ping().await?;
        }
        Ok(())
    }
}
