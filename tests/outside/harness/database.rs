//! A fresh database for each test, and SQL for looking behind the API.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, process};

use serde_json::Value;
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, Connection, PgConnection, Row};
use url::Url;

use super::{Postgres, citus};

/// The server that the tests in this process share, as the URL of a database on it.
static SHARED: LazyLock<String> = LazyLock::new(|| {
    static OWN: LazyLock<Postgres> = LazyLock::new(Postgres::start);
    env::var("FOGWOOD_TEST_DATABASE_URL").unwrap_or_else(|_| OWN.url("postgres"))
});

/// The same for each of its workers, if it is a Citus coordinator.
static WORKERS: LazyLock<Vec<String>> = LazyLock::new(|| citus::workers(&SHARED));

/// A database, which is dropped with this value.
pub struct Database {
    name: String,
    url: String,
    /// Another database on each server that has this one, the coordinator first.
    admin_urls: Vec<String>,
}

impl Database {
    /// An empty one, on the shared server.
    pub fn new() -> Self {
        Self::on_shared("template0")
    }

    /// One for a node to start on. On Citus it is distributed.
    pub fn for_node() -> Self {
        static DISTRIBUTED: LazyLock<String> = LazyLock::new(citus::template);
        if WORKERS.is_empty() { Self::new() } else { Self::on_shared(&DISTRIBUTED) }
    }

    /// An empty one.
    pub fn on(postgres: &Postgres) -> Self {
        Self::create(vec![postgres.url("postgres")], "template0")
    }

    fn on_shared(template: &str) -> Self {
        Self::create([&*SHARED].into_iter().chain(&*WORKERS).cloned().collect(), template)
    }

    fn create(admin_urls: Vec<String>, template: &str) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("test_{}_{}", process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        for url in &admin_urls {
            run(url, &format!("CREATE DATABASE {name} TEMPLATE {template}")).unwrap();
        }
        Self { url: with_database(&admin_urls[0], &name), name, admin_urls }
    }

    /// Gives it another name, under which it outlasts the tests until their next run.
    pub(super) fn keep_as(self, name: &str) {
        for url in &self.admin_urls {
            run(url, &format!("DROP DATABASE IF EXISTS {name} WITH (FORCE)")).unwrap();
            self.shut_out(url);
            run(url, &format!("ALTER DATABASE {} RENAME TO {name}", self.name)).unwrap();
        }
    }

    /// Has the server at `url` end this database's sessions, and take no more.
    pub(super) fn shut_out(&self, url: &str) {
        let name = &self.name;
        run(url, &format!("ALTER DATABASE {name} ALLOW_CONNECTIONS false")).unwrap();
        query(
            url,
            &format!(
                "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = '{name}'"
            ),
        );
    }

    /// For each Citus worker, the URL of another database on it.
    pub(super) fn workers(&self) -> &[String] {
        &self.admin_urls[1..]
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// Runs statements as the superuser.
    pub fn execute(&self, sql: &str) -> sqlx::Result<()> {
        run(&self.url, sql).map(drop)
    }

    /// Has a trigger run `body` on an `event`, such as `BEFORE INSERT ON jobs FOR EACH ROW`.
    #[track_caller]
    pub fn set_trigger(&self, event: &str, body: &str) {
        let steps = [
            "SET citus.enable_unsafe_triggers = on",
            &format!(
                "CREATE FUNCTION trap() RETURNS trigger LANGUAGE plpgsql
                 AS $$ BEGIN {body}; RETURN NEW; END $$"
            ),
            &format!("CREATE TRIGGER trap {event} EXECUTE FUNCTION trap()"),
        ];
        run_each(&self.url, &steps).unwrap();
    }

    #[track_caller]
    pub fn drop_trigger(&self) {
        self.execute("DROP FUNCTION trap CASCADE").unwrap();
    }

    /// Runs statements as someone who has turned the log's guard off.
    #[track_caller]
    pub fn tamper(&self, sql: &str) {
        // Citus passes on to its workers the whole text that it is sent, so each statement goes alone.
        let steps = [
            "BEGIN",
            "SET LOCAL citus.multi_shard_modify_mode = sequential",
            "SET LOCAL citus.propagate_set_commands = local",
            "SET LOCAL session_replication_role = replica",
            &format!("DO $test$ BEGIN {}; END $test$", sql.trim_end().trim_end_matches(';')),
            "COMMIT",
        ];
        run_each(&self.url, &steps).unwrap();
    }

    /// Runs statements in a transaction that stays open until the result is dropped.
    pub fn hold(&self, sql: &str) -> impl Sized + use<> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let connection = runtime.block_on(async {
            let mut connection = PgConnection::connect(&self.url).await.unwrap();
            let begin = sqlx::raw_sql(AssertSqlSafe(format!("BEGIN; {sql}")));
            begin.execute(&mut connection).await.unwrap();
            connection
        });
        (connection, runtime)
    }

    /// Every row of these tables, as text and in order, to show that nothing has changed.
    pub fn snapshot(&self, tables: &[&str]) -> Vec<Value> {
        let rows: Vec<_> =
            tables.iter().map(|table| format!("SELECT t::text FROM {table} t")).collect();
        self.query(&format!("{} ORDER BY 1", rows.join(" UNION ALL ")))
    }

    /// The rows of one query, each as an object.
    pub fn query(&self, sql: &str) -> Vec<Value> {
        query(&self.url, sql)
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        // A test may have left its Postgres crashed.
        for url in &self.admin_urls {
            run(url, &format!("DROP DATABASE {} WITH (FORCE)", self.name)).ok();
        }
    }
}

/// `url`, for another database on the same server. It always has a query, which a test can add to.
pub(super) fn with_database(url: &str, name: &str) -> String {
    let mut url = Url::parse(url).unwrap();
    url.set_path(name);
    if url.query().is_none() {
        url.set_query(Some("sslmode=prefer"));
    }
    url.into()
}

pub(super) fn query(url: &str, sql: &str) -> Vec<Value> {
    // Citus would lose the names of the columns if the query itself made the JSON.
    let collect = format!(
        "DO $test$ DECLARE found_row record; found_rows json[] := '{{}}'; BEGIN
             FOR found_row IN EXECUTE $query${sql}$query$ LOOP
                 found_rows := found_rows || row_to_json(found_row);
             END LOOP;
             PERFORM set_config('test.rows', array_to_json(found_rows)::text, false);
         END $test$"
    );
    let rows = run_each(url, &[&collect, "SHOW test.rows"]).unwrap();
    serde_json::from_str(rows[0].get(0)).unwrap()
}

pub(super) fn run(url: &str, sql: &str) -> sqlx::Result<Vec<PgRow>> {
    run_each(url, &[sql])
}

/// Sends each text by itself, and gives the rows of the last.
fn run_each(url: &str, texts: &[&str]) -> sqlx::Result<Vec<PgRow>> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let (mut connection, mut rows) = (PgConnection::connect(url).await?, Vec::new());
        for &text in texts {
            rows = sqlx::raw_sql(AssertSqlSafe(text)).fetch_all(&mut connection).await?;
        }
        connection.close().await?;
        Ok(rows)
    })
}
