//! Several statements that commit together.

use sqlx::postgres::PgRow;
use sqlx::{Executor, FromRow, PgConnection};
use tokio::time::timeout;

use super::pool::Pooled;
use super::{Db, Error, Query, Result, TIMEOUT};

/// A node that hangs must not keep its locks.
const BEGIN: &str = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '5s'";

/// It is rolled back unless it is committed. Use no other statement of its pool meanwhile, or a
/// burst of transactions could each wait for a second connection.
pub struct Transaction {
    db: Db,
    /// `None` once it has ended.
    pooled: Option<Pooled>,
}

impl Db {
    pub async fn begin(&self) -> Result<Transaction> {
        self.admit()?;
        let pooled = timeout(TIMEOUT, self.connection()).await??;
        let mut transaction = Transaction { db: self.clone(), pooled: Some(pooled) };
        transaction.execute(BEGIN).await?;
        Ok(transaction)
    }
}

impl Transaction {
    pub async fn all<T>(&mut self, query: Query<'_, T>) -> Result<Vec<T>>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        let mut connection = self.take()?;
        let rows = timeout(TIMEOUT, query.fetch_all(&mut connection)).await??;
        self.put_back(connection);
        Ok(rows)
    }

    pub async fn first<T>(&mut self, query: Query<'_, T>) -> Result<Option<T>>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        Ok(self.all(query).await?.into_iter().next())
    }

    pub async fn run(&mut self, query: Query<'_, ()>) -> Result<()> {
        self.all(query).await.map(drop)
    }

    /// Returns once the commit is on any synchronous standby too.
    pub async fn commit(mut self) -> Result<()> {
        self.execute("COMMIT").await?;
        self.pooled = None;
        self.db.confirm().await
    }

    pub(super) async fn roll_back(mut self) -> Result<()> {
        self.execute("ROLLBACK").await?;
        self.pooled = None;
        Ok(())
    }

    async fn execute(&mut self, sql: &'static str) -> Result<()> {
        let mut connection = self.take()?;
        timeout(TIMEOUT, connection.execute(sql)).await??;
        self.put_back(connection);
        Ok(())
    }

    /// The connection goes back only after a success, so one that was cut short is closed.
    fn take(&mut self) -> Result<PgConnection> {
        let connection = self.pooled.as_mut().and_then(|pooled| pooled.take());
        connection.ok_or_else(|| Error::Refused("its transaction has failed".to_owned()))
    }

    fn put_back(&mut self, connection: PgConnection) {
        if let Some(pooled) = &mut self.pooled {
            **pooled = Some(connection);
        }
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        let Some(mut pooled) = self.pooled.take() else { return };
        let Some(mut connection) = pooled.take() else { return };
        tokio::spawn(async move {
            if let Ok(Ok(_)) = timeout(TIMEOUT, connection.execute("ROLLBACK")).await {
                *pooled = Some(connection);
            }
        });
    }
}
