//! Requests that race.

use std::sync::Barrier;
use std::thread;

/// Runs `work` on `count` threads that set off together, and gives their results in order.
pub fn together<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let (start, work) = (&Barrier::new(count), &work);
    thread::scope(|scope| {
        let racer = |number| {
            scope.spawn(move || {
                start.wait();
                work(number)
            })
        };
        let racers: Vec<_> = (0..count).map(racer).collect();
        racers.into_iter().map(|racer| racer.join().unwrap()).collect()
    })
}
