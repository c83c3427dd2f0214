//! Keeps this node's followers up to date with what other nodes commit.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::sleep;
use uuid::Uuid;

use crate::service::Service;
use crate::store::{self, Topic};

/// Hints gather for this long after each sending, so that a busy node sends few statements, and
/// names each topic once in them.
const GATHER: Duration = Duration::from_millis(50);
/// A node can die between its commit and its hint, so what is followed is also polled.
const POLL: Duration = Duration::from_secs(3);
const RECONNECT: Duration = Duration::from_millis(200);

pub(super) fn spawn(service: &Arc<Service>, hints: mpsc::Receiver<Topic>) {
    let node = Uuid::new_v4();
    tokio::spawn(send(Arc::clone(service), node, hints));
    let listener = Arc::clone(service);
    tokio::spawn(async move {
        loop {
            let Err(error) = listen(&listener, node).await;
            tracing::debug!(%error, "listening for other nodes failed");
            sleep(RECONNECT).await;
        }
    });
    let poller = Arc::clone(service);
    tokio::spawn(async move {
        loop {
            sleep(POLL).await;
            let _ = poll(&poller).await;
        }
    });
}

async fn send(service: Arc<Service>, node: Uuid, mut hints: mpsc::Receiver<Topic>) {
    let mut topics = Vec::new();
    while hints.recv_many(&mut topics, hints.max_capacity()).await > 0 {
        topics.sort_unstable();
        topics.dedup();
        let _ = service.store.hint(node, &topics).await;
        topics.clear();
        sleep(GATHER).await;
    }
}

async fn listen(service: &Service, node: Uuid) -> store::Result<std::convert::Infallible> {
    let mut listener = service.store.listen(node).await?;
    // Makes up for the hints that came while nothing listened.
    poll(service).await?;
    loop {
        listener.next().await?.into_iter().for_each(|topic| service.hub.wake(topic));
    }
}

async fn poll(service: &Service) -> store::Result<()> {
    for topics in service.hub.topics().chunks(1000) {
        let versions = service.store.versions(topics).await?;
        service.hub.wake_changed(topics.iter().copied().zip(versions));
    }
    Ok(())
}
