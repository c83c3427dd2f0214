//! Opening a database, which brings its schema up to date.

use anyhow::{Result, bail};
use sqlx::migrate::MigrateError;
use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Connection};
use tokio::time::timeout;

use super::{Db, Error, TIMEOUT};

/// A migration that needs older nodes stopped finds them by this name, so it changes with each such
/// migration.
const APPLICATION_NAME: &str = "fogwood/2";
const POOL_SIZE: usize = 6;

/// Connects and migrates. Nodes that do so at once take turns. Unless it `may_create` the schema, a
/// database without one is taken for a mistyped URL.
pub async fn open(options: PgConnectOptions, may_create: bool) -> Result<Db> {
    let options = options.application_name(APPLICATION_NAME).disable_statement_logging();
    let connected = timeout(TIMEOUT * 4, options.connect()).await.map_err(Error::from)?;
    let mut connection = connected.map_err(Error::from)?;
    let known = sqlx::query_scalar("SELECT to_regclass('games') IS NOT NULL");
    if !may_create && !known.fetch_one(&mut connection).await? {
        bail!("no Fogwood server has ever used it");
    }
    match sqlx::migrate!().run(&mut connection).await {
        Err(MigrateError::VersionMissing(version)) => {
            bail!("a newer release of Fogwood has used it (migration {version})")
        }
        Err(MigrateError::ExecuteMigration(sqlx::Error::Database(fault), version)) => {
            bail!("migration {version}: {}", fault.message())
        }
        outcome => outcome?,
    }
    let fsync: String = sqlx::query_scalar("SHOW fsync").fetch_one(&mut connection).await?;
    if fsync != "on" {
        tracing::warn!("this Postgres has fsync off, so a crash can lose acknowledged moves");
    }
    connection.close().await?;
    Ok(Db::new(options, POOL_SIZE, ""))
}
