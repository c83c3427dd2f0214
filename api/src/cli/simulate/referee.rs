//! Runs the outside bots of a simulation, and stops them all when one fails or a signal comes.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Context;
use futures_util::future::join_all;
use tokio::runtime::{self, Runtime};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;
use tokio::time::timeout;

use super::entrant::Entrant;
use super::program::Program;

/// How long a program gets to exit by itself after the last game.
const GRACE: Duration = Duration::from_secs(5);

/// Why a simulation stopped early.
#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum Stop {
    /// An outside bot failed.
    #[error("{0}")]
    Fault(String),
    #[error("stopped by signal {0}")]
    Signal(i32),
}

/// The programs of one game, by their places in the list. They go on to play later games.
pub(super) type Programs = BTreeMap<usize, Program>;

/// Dropping it kills every program, with all that it started.
pub(super) struct Referee {
    idle: Mutex<Vec<Programs>>,
    move_time: Duration,
    /// The first cause to stop.
    stop: watch::Sender<Option<Stop>>,
    runtime: Runtime,
}

impl Referee {
    pub fn new(entrants: &[Entrant], move_time: Duration) -> anyhow::Result<Self> {
        let runtime =
            runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let stop = watch::Sender::new(None);
        // Programs have their own process groups, so a Ctrl-C does not reach them.
        if entrants.iter().any(|entrant| matches!(entrant, Entrant::Program(_))) {
            let _entered = runtime.enter();
            for kind in [SignalKind::interrupt(), SignalKind::terminate()] {
                let (mut signals, stop) = (signal(kind)?, stop.clone());
                runtime.spawn(async move {
                    signals.recv().await;
                    first_cause(&stop, Stop::Signal(kind.as_raw_value()));
                });
            }
        }
        Ok(Self { idle: Mutex::default(), move_time, stop, runtime })
    }

    /// Programs for a game: those of a game that has ended, or else new ones.
    pub fn lend(&self, entrants: &[Entrant]) -> anyhow::Result<Programs> {
        if let Some(programs) = self.idle().pop() {
            return Ok(programs);
        }
        let (_entered, mut programs) = (self.runtime.enter(), Programs::new());
        for (place, entrant) in entrants.iter().enumerate() {
            if let Entrant::Program(command) = entrant {
                let started = Program::start(command);
                programs.insert(place, started.with_context(|| format!("cannot run `{entrant}`"))?);
            }
        }
        Ok(programs)
    }

    pub fn take_back(&self, programs: Programs) {
        self.idle().push(programs);
    }

    /// The answer of `program` to `line`, or what it did instead. It gives up if the run is stopped.
    pub fn ask(&self, program: &mut Program, line: &str) -> Result<Vec<u8>, String> {
        let mut stop = self.stop.subscribe();
        self.runtime.block_on(async {
            tokio::select! {
                biased;
                _ = stop.wait_for(Option::is_some) => Err("was stopped".to_owned()),
                answer = program.ask(line, self.move_time) => answer,
            }
        })
    }

    /// Stops every game, and gives the cause: `fault`, unless the run was stopped already.
    pub fn stop(&self, fault: String) -> Stop {
        first_cause(&self.stop, Stop::Fault(fault))
    }

    /// Lets the programs exit by themselves, so that they can save their work.
    pub fn finish(self) {
        let mut programs = std::mem::take(&mut *self.idle());
        let exits = programs.iter_mut().flat_map(Programs::values_mut).map(Program::finish);
        let _ = self.runtime.block_on(async { timeout(GRACE, join_all(exits)).await });
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Programs>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn first_cause(stop: &watch::Sender<Option<Stop>>, mut cause: Stop) -> Stop {
    stop.send_modify(|first| cause = first.get_or_insert(cause.clone()).clone());
    cause
}
