//! A fresh database for each test, and SQL for looking behind the API.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, PgConnection, Row};

use super::Postgres;

/// An empty database, which is dropped with this value.
pub struct Database {
    name: String,
    url: String,
    admin_url: String,
}

impl Database {
    /// On a Postgres that the tests in this process share.
    pub fn new() -> Self {
        static SHARED: LazyLock<Postgres> = LazyLock::new(Postgres::start);
        Self::on(&SHARED)
    }

    pub fn on(postgres: &Postgres) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("test_{}", COUNT.fetch_add(1, Ordering::Relaxed));
        let admin_url = postgres.url("postgres");
        run(&admin_url, format!("CREATE DATABASE {name} TEMPLATE template0")).unwrap();
        Self { url: postgres.url(&name), name, admin_url }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// Runs statements as the superuser.
    pub fn execute(&self, sql: &str) -> sqlx::Result<()> {
        run(&self.url, sql.to_owned()).map(drop)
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
        let rows = run(&self.url, format!("SELECT row_to_json(q)::text FROM ({sql}) q")).unwrap();
        rows.iter().map(|row| serde_json::from_str(row.get(0)).unwrap()).collect()
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        // A test may have left its Postgres crashed.
        run(&self.admin_url, format!("DROP DATABASE {} WITH (FORCE)", self.name)).ok();
    }
}

fn run(url: &str, sql: String) -> sqlx::Result<Vec<sqlx::postgres::PgRow>> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let mut connection = PgConnection::connect(url).await?;
        let rows = sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all(&mut connection).await?;
        connection.close().await?;
        Ok(rows)
    })
}
