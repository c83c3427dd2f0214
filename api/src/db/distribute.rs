//! Spreads the games' tables over the workers of a Citus cluster. `docs/citus.md` says why the other
//! tables stay on its coordinator.

use anyhow::{Result, bail};
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};

use super::Db;

/// Each table, and the column that decides its shard. They are locked in this order, which is the
/// order in which transactions write them.
const TABLES: [(&str, &str); 14] = [
    ("creation_keys", "key_digest"),
    ("rematches", "rematch_of"),
    ("imports", "game_id"),
    ("shares", "game_id"),
    ("reviews", "game_id"),
    ("talks", "game_id"),
    ("messages", "game_id"),
    ("messages_read", "game_id"),
    ("stalls", "game_id"),
    ("games", "id"),
    ("events", "game_id"),
    ("listings", "game_id"),
    ("members", "game_id"),
    ("jobs", "subject"),
];

/// Citus refuses triggers by default, since one on a shard sees only that shard. The log's guard
/// reads nothing. Without parallel connections, tables and functions can change in one transaction.
const SETTINGS: &str = "SET citus.enable_unsafe_triggers = on;
    SET citus.multi_shard_modify_mode = sequential; SET statement_timeout = 0";

const FUNCTIONS: &str = "
    SELECT create_distributed_function('append'::regproc::regprocedure, 'first_game', colocate_with => 'games');
    CREATE OR REPLACE FUNCTION worker_of(game uuid) RETURNS integer LANGUAGE plpgsql AS $$
    DECLARE
        shard bigint := get_shard_id_for_distribution_column('games', game);
    BEGIN
        RETURN (SELECT groupid FROM pg_dist_placement WHERE shardid = shard LIMIT 1);
    END
    $$";

/// A connection to a Citus coordinator.
pub struct Coordinator(PgConnection);

#[derive(sqlx::FromRow)]
pub struct WorkerNode {
    pub address: String,
    /// Whether a commit there is on disk. `None` if it does not answer.
    pub is_durable: Option<bool>,
}

/// A table that is, or is to be, distributed.
#[derive(sqlx::FromRow)]
pub struct Table {
    pub name: String,
    pub key: String,
    pub is_distributed: bool,
    /// What it takes up on the coordinator, for people. `None` if nothing.
    pub local_size: Option<String>,
}

impl Coordinator {
    pub async fn connect(db: &Db) -> Result<Self> {
        let mut connection = db.connect().await?;
        let has_citus = "SELECT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus')";
        if !sqlx::query_scalar(has_citus).fetch_one(&mut connection).await? {
            bail!(
                "this database does not have Citus: run `CREATE EXTENSION citus` in it, and add workers"
            );
        }
        if !sqlx::query_scalar("SELECT citus_is_coordinator()").fetch_one(&mut connection).await? {
            bail!(
                "this is not the coordinator of a Citus cluster, or `citus_set_coordinator_host` has not been run"
            );
        }
        connection.execute(SETTINGS).await?;
        Ok(Self(connection))
    }

    pub async fn workers(&mut self) -> Result<Vec<WorkerNode>> {
        let query = sqlx::query_as(
            "SELECT nodename || ':' || nodeport AS address, CASE WHEN success THEN result::boolean END AS is_durable
             FROM run_command_on_workers($$
                 SELECT current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off'
             $$) ORDER BY 1",
        );
        Ok(query.fetch_all(&mut self.0).await?)
    }

    pub async fn tables(&mut self) -> Result<Vec<Table>> {
        let query = sqlx::query_as(
            "SELECT name, key,
                 EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = name::regclass AND partmethod = 'h')
                     AS is_distributed,
                 CASE WHEN pg_relation_size(name::regclass) > 0
                     THEN pg_size_pretty(pg_total_relation_size(name::regclass)) END AS local_size
             FROM unnest($1::text[], $2::text[]) it (name, key)",
        );
        let query = query.bind(TABLES.map(|(name, _)| name)).bind(TABLES.map(|(_, key)| key));
        Ok(query.fetch_all(&mut self.0).await?)
    }

    /// Copies the tables that are not yet distributed to the workers, and has appends run there.
    /// It is one transaction, and writes to those tables wait meanwhile.
    pub async fn distribute(&mut self, tables: &[&Table], shards: u16) -> Result<()> {
        let mut transaction = self.0.begin().await?;
        transaction
            .execute(AssertSqlSafe(format!("SET LOCAL citus.shard_count = {shards}")))
            .await?;
        for Table { name, .. } in tables {
            transaction.execute(AssertSqlSafe(format!("LOCK {name} IN EXCLUSIVE MODE"))).await?;
        }
        // A game's rows in all the tables go to the worker that has its row in `games`.
        let (games, others): (Vec<&Table>, _) = tables.iter().partition(|it| it.name == "games");
        for Table { name, key, .. } in games.into_iter().chain(others) {
            let query = sqlx::query(
                "SELECT create_distributed_table($1::regclass, $2, colocate_with => $3)",
            );
            let beside = if name == "games" { "none" } else { "games" };
            query.bind(name).bind(key).bind(beside).execute(&mut *transaction).await?;
        }
        transaction.execute(FUNCTIONS).await?;
        Ok(transaction.commit().await?)
    }

    /// Deletes the rows that a distributed table has left on the coordinator, which nothing reads.
    pub async fn free_local_rows(&mut self, Table { name, .. }: &Table) -> Result<()> {
        // One transaction, which lifts the log's guard on the coordinator alone.
        let sql = format!(
            "SET LOCAL citus.enable_ddl_propagation = off;
             LOCK {name};
             ALTER TABLE {name} DISABLE TRIGGER USER;
             SELECT truncate_local_data_after_distributing_table('{name}');
             SET LOCAL citus.enable_ddl_propagation = off;
             ALTER TABLE {name} ENABLE TRIGGER USER"
        );
        Ok(self.0.execute(AssertSqlSafe(sql)).await.map(drop)?)
    }
}
