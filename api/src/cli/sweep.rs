//! Working through stored games on all cores, in bounded memory.

use std::time::Duration;

use anyhow::{Result, anyhow};
use fogwood_engine::GameId;
use futures_util::{StreamExt, stream};
use indicatif::{ProgressBar, ProgressStyle};
use tokio::time::sleep;

use crate::error::{self, Code, Error};
use crate::games::Games;

/// How often a step is tried again, so that a moment without the database does not end a long run.
const RETRIES: u32 = 3;

/// A bar on standard error, which is drawn only on a terminal.
pub(super) fn progress(games: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} to go")?;
    Ok(ProgressBar::new(games).with_style(style).with_finish(indicatif::ProgressFinish::AndClear))
}

/// The same, where nobody knows how many games there are.
pub(super) fn tally() -> Result<ProgressBar> {
    Ok(progress(0)?.with_style(ProgressStyle::with_template("{spinner} {pos} games")?))
}

/// Why the work on a game could not be done.
pub(super) fn failure(id: GameId, error: &Error) -> anyhow::Error {
    if error.is(Code::NOT_FOUND) {
        anyhow!("there is no game {id}")
    } else {
        anyhow!("game {id}: {}", error.for_operator())
    }
}

async fn with_retries<T>(attempt: impl AsyncFn() -> error::Result<T>) -> error::Result<T> {
    for _ in 0..RETRIES {
        match attempt().await {
            Err(error) if error.is(Code::UNAVAILABLE) => sleep(Duration::from_secs(1)).await,
            result => return result,
        }
    }
    attempt().await
}

/// Does `work` on the games `chosen`, or on all if none is, and shows `each` result in order. The
/// error [`Code::INTERNAL`] is that game's own, such as a corrupt page, and need not end the run.
pub(super) async fn sweep<
    T: Send + 'static,
    F: Future<Output = error::Result<T>> + Send + 'static,
>(
    games: &Games,
    chosen: &[GameId],
    work: impl Fn(GameId) -> F,
    mut each: impl FnMut(GameId, error::Result<T>, &ProgressBar) -> Result<()>,
) -> Result<()> {
    let page_after = async |last| with_retries(async || games.ids(last).await).await;
    let (mut page, count) = match chosen {
        [] => (page_after(None).await?, games.count().await.unwrap_or_default()),
        chosen => (chosen.to_vec(), chosen.len() as u64),
    };
    let progress = progress(count)?;
    // Enough to keep the cores busy while others wait for the database, and too few to crowd it.
    let at_once = (crate::threads::cores() * 4).min(64);
    while let Some(&last) = page.last() {
        let start = async |id| {
            let attempt = async || tokio::spawn(work(id)).await;
            match with_retries(async || attempt().await.map_err(Error::internal)?).await {
                // A bad sector looks like an outage, but the database still answers otherwise.
                Err(error) if error.is(Code::UNAVAILABLE) && games.ping().await.is_ok() => {
                    (id, Err(Error::internal(error.for_operator())))
                }
                result => (id, result),
            }
        };
        let mut results = stream::iter(page).map(&start).buffered(at_once);
        while let Some((id, result)) = results.next().await {
            each(id, result, &progress)?;
            progress.inc(1);
        }
        page = if chosen.is_empty() { page_after(Some(last)).await? } else { Vec::new() };
    }
    Ok(())
}
