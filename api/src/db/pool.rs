//! Pools of connections. Each runs one statement at a time, and gives up on a silent database.

use std::sync::Arc;
use std::time::{Duration, Instant};

use deadpool::managed::{Manager, Metrics, Object, Pool, PoolError, RecycleResult};
use sqlx::postgres::{PgArguments, PgListener, PgPoolOptions, PgRow};
use sqlx::query::QueryAs;
use sqlx::{Connection, Executor, FromRow, PgConnection, Postgres};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::standby::{PROMPT, Standby};
use super::{Error, Result, Target};

/// How long a statement may take, queueing included.
pub const TIMEOUT: Duration = Duration::from_secs(3);
/// How many statements may wait for one pool before more are refused.
const MOST_WAITING: usize = 1024;
/// A connection that has been idle for longer is tested before it is used.
const TRUSTED_IDLE: Duration = Duration::from_millis(100);
/// How long that test may take, which leaves time to get past a few dead connections.
const PING: Duration = Duration::from_millis(500);

/// Makes a commit mean "on disk, and on any synchronous standby" whatever the database's default,
/// and bounds what a node that has gone away can leave running.
const SESSION: &str = "SET statement_timeout = '10s'; SET jit = off;
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') IN ('off', 'local')";

pub type Query<'q, T> = QueryAs<'q, Postgres, T, PgArguments>;
pub(super) type Pooled = Object<Connector>;

/// A pool. Its clones share its connections.
#[derive(Clone)]
pub struct Db {
    pool: Pool<Connector>,
    waiting: Arc<Semaphore>,
    /// A permit for each connection, if the wait for one has no time limit.
    permits: Option<Arc<Semaphore>>,
    /// `None` if its statements are never confirmed.
    standby: Option<Arc<Standby>>,
    /// A statement that is quicker than this is not confirmed.
    confirm_after: Duration,
}

impl Db {
    /// The main pool. Whatever its statements read or write is on any synchronous standby by the
    /// time that they return.
    pub(super) fn new(target: Arc<Target>, size: usize) -> Self {
        let pool = Self::unconfirmed(target, size, "");
        Self { standby: Some(Arc::new(Standby::new(pool.separate_pool(1, "")))), ..pool }
    }

    fn unconfirmed(target: Arc<Target>, size: usize, settings: &'static str) -> Self {
        let pool = Pool::builder(Connector { target, settings }).max_size(size).build();
        Self {
            pool: pool.expect("a pool without timeouts needs no runtime"),
            waiting: Arc::new(Semaphore::new(MOST_WAITING)),
            permits: None,
            standby: None,
            confirm_after: Duration::ZERO,
        }
    }

    /// Another pool on the same database, for work that must not queue behind other work. Each of
    /// its connections first runs `settings`. What it reads may not be on a standby yet.
    pub fn separate_pool(&self, size: usize, settings: &'static str) -> Self {
        Self::unconfirmed(self.pool.manager().target.clone(), size, settings)
    }

    /// Has statements wait for a connection before their time starts. It suits a worker, which bounds
    /// its own tasks: a burst of them would otherwise time out in the queue, and come back together.
    pub fn without_queue_timeout(self) -> Self {
        Self { permits: Some(Arc::new(Semaphore::new(self.pool.status().max_size))), ..self }
    }

    /// A separate connection for writes that will be acknowledged. Their own commit waits for the
    /// standby, so only a slow one is confirmed.
    pub fn writer(&self) -> Self {
        let standby = self.standby.clone();
        Self { standby, confirm_after: PROMPT, ..self.separate_pool(1, "") }
    }

    /// Says whether the database has `synchronous_standby_names`.
    pub fn note_standby(&self, configured: bool) {
        self.standby.iter().for_each(|standby| standby.set_configured(configured));
    }

    /// Fails while statements are refused because a synchronous standby is stalled.
    pub fn admit(&self) -> Result<()> {
        self.standby.as_ref().map_or(Ok(()), |standby| standby.admit())
    }

    /// Returns once any synchronous standby has all that was visible before this call.
    pub async fn confirm(&self) -> Result<()> {
        match &self.standby {
            Some(standby) => standby.confirm().await,
            None => Ok(()),
        }
    }

    /// The rows of a statement, once it has committed.
    pub async fn all<T>(&self, query: Query<'_, T>) -> Result<Vec<T>>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        self.admit()?;
        let began = Instant::now();
        let rows = self.execute(query).await?;
        if began.elapsed() >= self.confirm_after {
            self.confirm().await?;
        }
        Ok(rows)
    }

    /// Runs `steps` and rolls them back, to learn whether they would work.
    pub async fn rehearse(&self, steps: Vec<Query<'_, ()>>) -> Result<()> {
        let mut transaction = self.begin().await?;
        for step in steps {
            transaction.run(step).await?;
        }
        transaction.roll_back().await
    }

    async fn execute<T>(&self, query: Query<'_, T>) -> Result<Vec<T>>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        let _permit = match &self.permits {
            Some(permits) => permits.acquire().await.ok(),
            None => None,
        };
        let rows = async {
            let mut pooled = self.connection().await?;
            // The connection goes back only after a success, so one that was cut short is closed.
            let mut connection = pooled.take().expect("the pool drops empty places");
            let rows = query.fetch_all(&mut connection).await?;
            *pooled = Some(connection);
            Ok(rows)
        };
        timeout(TIMEOUT, rows).await?
    }

    /// A connection outside the pool, whose statements can take any time.
    pub(super) async fn connect(&self) -> sqlx::Result<PgConnection> {
        self.pool.manager().target.connect().await
    }

    pub(super) async fn connection(&self) -> Result<Pooled> {
        let _place = self.waiting.try_acquire().map_err(|_| Error::Overloaded)?;
        // Boxed, since it holds the whole of connecting, and every statement's future would.
        Box::pin(self.pool.get()).await.map_err(|error| match error {
            PoolError::Backend(error) => Error::Unavailable(error.to_string()),
            _ => Error::Unavailable("its pool is closed".to_owned()),
        })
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

pub(super) struct Connector {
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
            timeout(PING, connection.ping()).await.map_err(|_| sqlx::Error::PoolTimedOut)??;
        }
        Ok(())
    }
}
