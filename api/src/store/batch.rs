//! Many requests in one statement: whatever queues up while a batch runs becomes the next batch.

use std::time::{Duration, Instant};

use sqlx::postgres::{PgConnectOptions, PgDatabaseError, PgSeverity};
use sqlx::{Connection, Executor, PgConnection};
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use super::{Error, PATIENCE, Result, connection};

const QUEUE: usize = 4096;
const MOST_IN_BATCH: usize = 256;
/// A connection that has been idle for longer is tested before it is trusted with a write.
const TRUSTED_IDLE: Duration = Duration::from_millis(100);

/// Every lookup in these statements is by key. A plan made while the tables were small would
/// otherwise go on scanning them as they grow. The lock timeout keeps one game that is held by
/// someone else from holding up its whole batch.
const SETTINGS: &str = "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off;
    SET enable_bitmapscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
    SET lock_timeout = '1s'";

pub(super) trait Statement: 'static {
    type Input: Send + Sync;
    type Output: Send;

    /// One output for each input, in order.
    fn run(
        connection: &mut PgConnection,
        inputs: &[Self::Input],
    ) -> impl Future<Output = sqlx::Result<Vec<Self::Output>>> + Send;
}

type Reply<S> = oneshot::Sender<Result<<S as Statement>::Output>>;

pub(super) struct Batcher<S: Statement>(mpsc::Sender<(S::Input, Reply<S>)>);

impl<S: Statement> Batcher<S> {
    pub fn spawn(options: PgConnectOptions) -> Self {
        let (sender, queue) = mpsc::channel(QUEUE);
        tokio::spawn(serve::<S>(queue, Line { options, open: None }));
        Self(sender)
    }

    pub async fn submit(&self, input: S::Input) -> Result<S::Output> {
        let (reply, answer) = oneshot::channel();
        self.0.try_send((input, reply)).map_err(|_| Error::Overloaded)?;
        timeout(PATIENCE, answer)
            .await?
            .unwrap_or_else(|_| Err(Error::Unavailable("it is closed".to_owned())))
    }
}

async fn serve<S: Statement>(mut queue: mpsc::Receiver<(S::Input, Reply<S>)>, mut line: Line) {
    let mut waiting = Vec::new();
    while queue.recv_many(&mut waiting, MOST_IN_BATCH).await > 0 {
        let (inputs, replies): (Vec<_>, Vec<_>) =
            waiting.drain(..).filter(|(_, reply)| !reply.is_closed()).unzip();
        if inputs.is_empty() {
            continue;
        }
        match line.run::<S>(&inputs).await {
            Ok(outputs) => {
                for (reply, output) in replies.into_iter().zip(outputs) {
                    let _ = reply.send(Ok(output));
                }
            }
            // Nothing was committed, and one input may be to blame for all.
            Err(Failure { rolled_back: true, .. }) if inputs.len() > 1 => {
                for (input, reply) in inputs.chunks(1).zip(replies) {
                    if !reply.is_closed() {
                        let output = line.run::<S>(input).await.map_err(|failure| failure.error);
                        let _ = reply.send(output.map(|mut outputs| outputs.swap_remove(0)));
                    }
                }
            }
            Err(Failure { error, .. }) => {
                for reply in replies {
                    let _ = reply.send(Err(error.clone()));
                }
            }
        }
    }
}

struct Failure {
    error: Error,
    rolled_back: bool,
}

impl From<sqlx::Error> for Failure {
    fn from(error: sqlx::Error) -> Self {
        let refusal =
            error.as_database_error().and_then(|error| error.try_downcast_ref::<PgDatabaseError>());
        // Anything worse than an ERROR ends the connection, and can follow the commit.
        let rolled_back = refusal.is_some_and(|refusal| refusal.severity() == PgSeverity::Error);
        Self { error: error.into(), rolled_back }
    }
}

/// A connection of the batcher's own, with when it last worked.
struct Line {
    options: PgConnectOptions,
    open: Option<(PgConnection, Instant)>,
}

impl Line {
    async fn run<S: Statement>(
        &mut self,
        inputs: &[S::Input],
    ) -> std::result::Result<Vec<S::Output>, Failure> {
        let attempt = async {
            let mut connection = self.take().await?;
            let result = S::run(&mut connection, inputs).await.map_err(Failure::from);
            // After a passing fault, such as a failover, a new connection may reach a better server.
            if matches!(result, Ok(_) | Err(Failure { error: Error::Failed(_), rolled_back: true }))
            {
                self.open = Some((connection, Instant::now()));
            }
            result
        };
        timeout(PATIENCE, attempt)
            .await
            .unwrap_or_else(|elapsed| Err(Failure { error: elapsed.into(), rolled_back: false }))
    }

    async fn take(&mut self) -> sqlx::Result<PgConnection> {
        if let Some((mut connection, used)) = self.open.take()
            && (used.elapsed() < TRUSTED_IDLE || connection.ping().await.is_ok())
        {
            return Ok(connection);
        }
        let mut connection = PgConnection::connect_with(&self.options).await?;
        connection::configure(&mut connection).await?;
        connection.execute(SETTINGS).await?;
        Ok(connection)
    }
}
