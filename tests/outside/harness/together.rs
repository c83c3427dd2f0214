//! Requests that race.

use std::sync::Barrier;
use std::thread;

use super::{Node, eventually};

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

/// Runs `round` on two new nodes, and again until one of them has had to decide an append anew.
/// Requests that are sent together can still be served in turn, which would test no race.
#[track_caller]
pub fn until_a_race_is_lost(round: impl Fn(&Node, &Node)) {
    eventually("a request loses a race", || {
        let node = Node::start();
        let sibling = node.sibling();
        round(&node, &sibling);
        (node.metric("lost_races_total") + sibling.metric("lost_races_total") > 0).then_some(())
    });
}
