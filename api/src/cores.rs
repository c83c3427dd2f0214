//! How many cores the process has, and keeping a thread to one of them.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};

/// How many threads can run at once, given the process's affinity and any CPU quota.
pub fn count() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// A core for each HTTP worker. Workers wake each other all the time, and a scheduler that is left
/// to itself queues them on one core while another is idle.
pub struct Cores {
    pub count: usize,
    /// Empty unless the process may use the whole of each.
    ids: Vec<usize>,
    taken: AtomicUsize,
}

impl Cores {
    pub fn find() -> Self {
        let count = count();
        // Under a quota there are more than the count, and every container would pick the same few.
        let ids = affinity::allowed().filter(|ids| ids.len() == count).unwrap_or_default();
        Self { count, ids, taken: AtomicUsize::new(0) }
    }

    /// Keeps the calling thread to the next core, where the system lets it.
    pub fn take_next(&self) {
        let next = self.taken.fetch_add(1, Ordering::Relaxed) % self.count;
        self.ids.get(next).and_then(|&id| affinity::keep_to(id));
    }
}

#[cfg(target_os = "linux")]
mod affinity {
    use nix::sched::{CpuSet, sched_getaffinity, sched_setaffinity};
    use nix::unistd::Pid;

    const THIS_THREAD: Pid = Pid::from_raw(0);

    pub fn allowed() -> Option<Vec<usize>> {
        let cores = sched_getaffinity(THIS_THREAD).ok()?;
        Some((0..CpuSet::count()).filter(|&id| cores.is_set(id) == Ok(true)).collect())
    }

    pub fn keep_to(id: usize) -> Option<()> {
        let mut cores = CpuSet::new();
        cores.set(id).ok()?;
        sched_setaffinity(THIS_THREAD, &cores).ok()
    }
}

#[cfg(not(target_os = "linux"))]
mod affinity {
    pub fn allowed() -> Option<Vec<usize>> {
        None
    }

    pub fn keep_to(_: usize) -> Option<()> {
        None
    }
}
