//! All the SQL. Every operation is one statement, and gives up when the database does not answer.

mod append;
mod batch;
mod connection;
mod hints;
mod keys;
mod listing;
mod lists;
mod log;
mod players;
mod probe;
mod schedule;
mod webhooks;

use std::time::Duration;

use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::postgres::{PgArguments, PgConnectOptions, PgPoolOptions, PgRow};
use sqlx::query::QueryAs;
use sqlx::{Connection, FromRow, PgPool, Postgres, SqlStr};
use tokio::sync::Semaphore;

pub use append::{Append, Birth, Head, NewEvent};
pub use hints::Topic;
pub use listing::{Listing, ListingRows, Roster, Waiting};
pub use lists::{Filter, Listed};
pub use log::{Keyed, Secrets, StoredEvent};
pub use players::Caller;
pub use probe::{Epoch, Names, Probe, Probed, Stand};
pub use schedule::Downtime;
pub use webhooks::{Delivery, Format, Notice, NoticeKind};

use self::batch::Batcher;
use self::connection::Lease;

/// How long a request waits for the database, queueing included.
const PATIENCE: Duration = Duration::from_secs(3);
const POOL_SIZE: u32 = 10;
/// How many statements may wait for the pool before more are shed.
const MOST_WAITING: usize = 1024;

static MIGRATIONS: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/migrations");

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A write may or may not have been committed.
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    #[error("too many statements are waiting for the database")]
    Overloaded,
    /// The statement was refused, and changed nothing.
    #[error("a statement failed: {0}")]
    Failed(String),
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::{ColumnDecode, Database, Decode, Encode};
        // Connection, read-only, sign-in, rollback, resource, lock, shutdown and system errors pass.
        const PASSING: [&str; 9] = ["08", "25", "28", "3D", "40", "53", "55", "57", "58"];
        let lasting = match &error {
            Database(refusal) => !refusal
                .code()
                .is_some_and(|code| PASSING.iter().any(|class| code.starts_with(class))),
            ColumnDecode { .. } | Decode(_) | Encode(_) => true,
            _ => false,
        };
        // The message alone: the detail of a database error can quote a row, seed and all.
        if lasting { Self::Failed(error.to_string()) } else { Self::Unavailable(error.to_string()) }
    }
}

impl From<tokio::time::error::Elapsed> for Error {
    fn from(_: tokio::time::error::Elapsed) -> Self {
        Self::Unavailable("it did not answer in time".to_owned())
    }
}

pub struct Store {
    options: PgConnectOptions,
    pool: PgPool,
    waiting: Semaphore,
    probes: Batcher<probe::Probes>,
    appends: Batcher<append::Appends>,
}

impl Store {
    /// Connects, and brings the schema up to date. Nodes that do so at once take turns. Unless it
    /// `may_create` the schema, a database without one is taken for a mistyped URL.
    pub async fn open(options: PgConnectOptions, may_create: bool) -> anyhow::Result<Self> {
        let options =
            sqlx::ConnectOptions::disable_statement_logging(options.application_name("fogwood"));
        let connecting = sqlx::PgConnection::connect_with(&options);
        let connected =
            tokio::time::timeout(PATIENCE * 4, connecting).await.map_err(Error::from)?;
        let mut connection = connected.map_err(Error::from)?;
        let known = sqlx::query_scalar("SELECT to_regclass('games') IS NOT NULL");
        if !may_create && !known.fetch_one(&mut connection).await? {
            anyhow::bail!("no Fogwood server has ever used it");
        }
        match migrator()?.run(&mut connection).await {
            Err(MigrateError::VersionMissing(version)) => {
                anyhow::bail!("a newer release of Fogwood has used it (migration {version})")
            }
            outcome => outcome?,
        }
        let (fsync,): (String,) = sqlx::query_as("SHOW fsync").fetch_one(&mut connection).await?;
        if fsync != "on" {
            tracing::warn!("this Postgres has fsync off, so a crash can lose acknowledged moves");
        }
        connection.close().await?;

        let pool = PgPoolOptions::new()
            .max_connections(POOL_SIZE)
            .acquire_timeout(PATIENCE)
            .after_connect(|connection, _| Box::pin(connection::configure(connection)))
            .connect_lazy_with(options.clone());
        Ok(Self {
            pool,
            waiting: Semaphore::new(MOST_WAITING),
            probes: Batcher::spawn(options.clone()),
            appends: Batcher::spawn(options.clone()),
            options,
        })
    }

    /// Checks that the database answers.
    pub async fn ping(&self) -> Result<()> {
        self.probe(Probe::default()).await.map(drop)
    }

    async fn all<T>(&self, query: QueryAs<'_, Postgres, T, PgArguments>) -> Result<Vec<T>>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        let _place = self.waiting.try_acquire().map_err(|_| Error::Overloaded)?;
        let rows = async {
            let mut lease = Lease::take(&self.pool).await?;
            let rows = query.fetch_all(lease.connection()).await?;
            lease.give_back();
            Ok(rows)
        };
        tokio::time::timeout(PATIENCE, rows).await?
    }

    async fn first<T>(&self, query: QueryAs<'_, Postgres, T, PgArguments>) -> Result<Option<T>>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        Ok(self.all(query).await?.into_iter().next())
    }

    async fn run(&self, query: QueryAs<'_, Postgres, (), PgArguments>) -> Result<()> {
        self.all(query).await.map(drop)
    }
}

/// The files of `migrations/`, each named `VERSION_description.sql`.
fn migrator() -> anyhow::Result<Migrator> {
    let migrations = MIGRATIONS.files().map(|file| {
        let (version, description) = file.path().file_stem()?.to_str()?.split_once('_')?;
        let sql = SqlStr::from_static(file.contents_utf8()?);
        Some(Migration::new(
            version.parse().ok()?,
            description.into(),
            MigrationType::Simple,
            sql,
            false,
        ))
    });
    let migrations = migrations.collect::<Option<_>>();
    Ok(Migrator::with_migrations(
        migrations.ok_or_else(|| anyhow::anyhow!("a migration is misnamed"))?,
    ))
}

/// A unit variant's name on the wire, which is also its name in the database.
fn name_of(variant: impl serde::Serialize) -> String {
    match serde_json::to_value(variant) {
        Ok(serde_json::Value::String(name)) => name,
        _ => String::new(),
    }
}

/// The unit variant with this name.
fn named<T: serde::de::DeserializeOwned>(name: String) -> Result<T> {
    serde_json::from_value(name.into()).map_err(|error| Error::Failed(error.to_string()))
}

/// One cell of each row, to bind as an array.
fn column<'a, R, T>(rows: &'a [R], cell: impl Fn(&'a R) -> T) -> Vec<T> {
    rows.iter().map(cell).collect()
}

fn json_text(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("the store's types serialise without fail")
}
