//! Many requests in one statement: whatever queues up while a batch runs becomes the next batch.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use super::{Error, Result, TIMEOUT};

const QUEUE: usize = 4096;
const MOST_IN_BATCH: usize = 256;

pub struct Batcher<I, O>(mpsc::Sender<(I, oneshot::Sender<Result<Arc<O>>>)>);

impl<I: Send + 'static, O: Send + Sync + 'static> Batcher<I, O> {
    pub fn spawn<F>(run: impl Fn(Vec<I>) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<O>> + Send,
    {
        let (sender, mut queue) = mpsc::channel::<(I, oneshot::Sender<_>)>(QUEUE);
        tokio::spawn(async move {
            let mut waiting = Vec::new();
            while queue.recv_many(&mut waiting, MOST_IN_BATCH).await > 0 {
                let (inputs, replies): (Vec<_>, Vec<_>) =
                    waiting.drain(..).filter(|(_, reply)| !reply.is_closed()).unzip();
                if !inputs.is_empty() {
                    let output = run(inputs).await.map(Arc::new);
                    replies.into_iter().for_each(|reply| drop(reply.send(output.clone())));
                }
            }
        });
        Self(sender)
    }

    /// The output of the whole batch that `input` joined, which began after this call.
    pub async fn submit(&self, input: I) -> Result<Arc<O>> {
        let (reply, answer) = oneshot::channel();
        self.0.try_send((input, reply)).map_err(|_| Error::Overloaded)?;
        timeout(TIMEOUT, answer)
            .await?
            .map_err(|_| Error::Unavailable("it is closed".to_owned()))?
    }
}

type Read<K, V> = Arc<dyn Fn(Vec<K>) -> BoxFuture<'static, Result<HashMap<K, V>>> + Send + Sync>;

/// Reads rows by key. Reads that arrive together share a statement.
pub struct Lookup<K, V> {
    shared: Batcher<Vec<K>, HashMap<K, V>>,
    alone: Read<K, V>,
}

impl<K, V> Lookup<K, V>
where
    K: Copy + Eq + Hash + Send + Sync + 'static,
    V: Clone + Send + Sync + 'static,
{
    pub fn spawn<F>(read: impl Fn(Vec<K>) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<HashMap<K, V>>> + Send + 'static,
    {
        let alone: Read<K, V> = Arc::new(move |keys| read(keys).boxed());
        let read = Arc::clone(&alone);
        Self { shared: Batcher::spawn(move |keys: Vec<Vec<K>>| read(keys.concat())), alone }
    }

    /// Those of `keys` that exist.
    pub async fn get(&self, keys: &[K]) -> Result<Vec<(K, V)>> {
        let found = match self.shared.submit(keys.to_vec()).await {
            // Another request's row may be to blame, on a corrupt page or a worker that is down.
            Err(Error::Failed(_) | Error::Interrupted(_)) => {
                Arc::new((self.alone)(keys.to_vec()).await?)
            }
            found => found?,
        };
        Ok(keys.iter().filter_map(|key| Some((*key, found.get(key)?.clone()))).collect())
    }
}
