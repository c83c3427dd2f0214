//! Opening a database, which brings its schema up to date.

use std::sync::Arc;

use anyhow::{Result, bail};
use sqlx::migrate::{MigrateError, Migration, Migrator};
use sqlx::{AssertSqlSafe, Connection, PgConnection, SqlSafeStr};

use super::{Db, Target};

const POOL_SIZE: usize = 6;

/// Connects and migrates. Nodes that do so at once take turns. Unless it `may_create` the schema, a
/// database without one is taken for a mistyped URL.
pub async fn open(target: Target, may_create: bool) -> Result<Db> {
    let (mut connection, migrator) = (target.connect_first().await?, migrator());
    let used = was_used(&mut connection, &migrator).await?;
    if !may_create && !used {
        bail!("no Fogwood server has ever used it");
    }
    check_encoding(&mut connection, used).await?;
    match migrator.run(&mut connection).await {
        Err(MigrateError::VersionMissing(version)) => {
            bail!("a newer release of Fogwood has used it (migration {version})")
        }
        Err(MigrateError::ExecuteMigration(sqlx::Error::Database(fault), version)) => {
            bail!("migration {version}: {}", fault.message())
        }
        outcome => outcome?,
    }
    let has_standby = check_durability(&mut connection).await?;
    connection.close().await?;
    let db = Db::new(Arc::new(target), POOL_SIZE);
    db.note_standby(has_standby);
    Ok(db)
}

/// Each file runs as one block of PL/pgSQL, which passes on a statement at a time: Citus sends its
/// workers the text that it is given. It changes tables and types in one transaction only over one
/// connection to each worker. Postgres ignores that setting.
fn migrator() -> Migrator {
    let as_block = |migration: &Migration| {
        let sql = format!(
            "SET LOCAL citus.multi_shard_modify_mode = sequential;
             DO $migration$ BEGIN\n{}\nEND $migration$",
            migration.sql.as_str()
        );
        Migration { sql: AssertSqlSafe(sql).into_sql_str(), ..migration.clone() }
    };
    Migrator::with_migrations(sqlx::migrate!().iter().map(as_block).collect())
}

/// Warns of settings that weaken a commit, and gives whether there is a synchronous standby.
async fn check_durability(connection: &mut PgConnection) -> Result<bool> {
    let settings = sqlx::query_as(
        "SELECT current_setting('fsync'), current_setting('synchronous_commit'),
             current_setting('synchronous_standby_names') <> ''",
    );
    let (fsync, commit, has_standby): (String, String, bool) =
        settings.fetch_one(connection).await?;
    if fsync != "on" {
        tracing::warn!("this Postgres has fsync off, so a crash can lose acknowledged moves");
    }
    match commit.as_str() {
        "off" | "local" => {
            tracing::warn!("this Postgres has synchronous_commit = {commit}; Fogwood uses `on`");
        }
        "remote_write" if has_standby => tracing::warn!(
            "this Postgres has synchronous_commit = remote_write, so an acknowledged move may not \
             yet be on the standby's disk"
        ),
        _ => {}
    }
    Ok(has_standby)
}

/// Whether Fogwood has migrated the database before. It fails if another program has, since every
/// program that uses sqlx records its migrations in a table of the same name.
async fn was_used(connection: &mut PgConnection, migrator: &Migrator) -> Result<bool> {
    let has_table = sqlx::query_scalar("SELECT to_regclass('_sqlx_migrations') IS NOT NULL");
    if !has_table.fetch_one(&mut *connection).await? {
        return Ok(false);
    }
    let oldest = "SELECT description, checksum FROM _sqlx_migrations ORDER BY version LIMIT 1";
    let oldest: Option<(String, Vec<u8>)> =
        sqlx::query_as(oldest).fetch_optional(connection).await?;
    match oldest {
        Some((name, checksum)) if migrator.iter().all(|ours| *ours.checksum != checksum) => bail!(
            "it belongs to another program that uses sqlx (its first migration is {name:?}): \
             give Fogwood a database of its own"
        ),
        oldest => Ok(oldest.is_some()),
    }
}

/// A database that the first release has used keeps working as well as it did.
async fn check_encoding(connection: &mut PgConnection, used: bool) -> Result<()> {
    const REMEDY: &str = "createdb --encoding=UTF8 --locale=C --template=template0";
    let encoding: String = sqlx::query_scalar("SHOW server_encoding").fetch_one(connection).await?;
    match (encoding.as_str(), used) {
        // SQL_ASCII stores any bytes.
        ("UTF8", _) | ("SQL_ASCII", true) => {}
        (_, true) => tracing::warn!(
            "the database's encoding is {encoding}, so a name with other characters gets a 500: \
             restore a dump of it into one made with `{REMEDY}`"
        ),
        (_, false) => bail!(
            "its encoding is {encoding}, and players' names need UTF8: make one with `{REMEDY}`"
        ),
    }
    Ok(())
}
