//! Where work runs apart from its request: on threads if it needs the CPU, and in a task if it must
//! not be cut short.

use std::num::NonZero;
use std::sync::LazyLock;

use tokio::sync::oneshot;

use crate::budget;
use crate::error::{Error, Result};

/// How many threads can run at once, given the process's affinity and any CPU quota.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// Runs what a request needs the CPU for, such as the fold of a whole log.
pub async fn compute<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    static POOL: LazyLock<anyhow::Result<ThreadPool>> =
        LazyLock::new(|| ThreadPool::new("fold", 3));
    POOL.as_ref().map_err(Error::internal)?.run(work).await
}

/// Runs a write in a task of its own, so that a caller who hangs up cannot leave it half done.
pub async fn uncancelled<T: Send + 'static>(
    work: impl Future<Output = Result<T>> + Send + 'static,
) -> Result<T> {
    tokio::spawn(budget::paid_by(budget::payer(), work)).await.map_err(Error::internal)?
}

pub struct ThreadPool(rayon::ThreadPool);

impl ThreadPool {
    /// A thread for each core. The higher the `niceness`, the more they yield to others.
    pub fn new(name: &'static str, niceness: i32) -> anyhow::Result<Self> {
        Self::with_threads(name, niceness, cores())
    }

    pub fn with_threads(name: &'static str, niceness: i32, threads: usize) -> anyhow::Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .thread_name(move |i| format!("{name}-{i}"))
            .panic_handler(move |_| tracing::error!(pool = name, "a thread panicked"))
            .start_handler(move |_| {
                // Elsewhere this would lower the whole process, rather than the thread.
                if cfg!(target_os = "linux") {
                    let _ = rustix::process::nice(niceness);
                }
            });
        Ok(Self(pool.build()?))
    }

    /// Runs `work` in its turn, unless the caller has stopped waiting by then.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        self.0.spawn_fifo(move || {
            if !reply.is_closed() {
                let _ = reply.send(work());
            }
        });
        answer.await.map_err(Error::internal)
    }
}
