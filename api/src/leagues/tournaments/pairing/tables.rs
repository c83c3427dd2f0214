//! Seats players with their neighbours in a given order, without repeating a meeting.

use petgraph::algo::maximum_matching;
use petgraph::graph::UnGraph;

/// A larger field has too many ways to be paired for one round to spoil a later one.
const LOOK_AHEAD_UP_TO: usize = 40;
/// Bounds each search, to a few milliseconds.
const SEARCH_STEPS: usize = 20_000;

type Table = Vec<usize>;

/// How often each two players have met. Players are numbered from 0.
#[derive(Clone)]
pub(super) struct Meetings(Vec<Vec<u8>>);

impl Meetings {
    pub fn new(players: usize) -> Self {
        Self(vec![vec![0; players]; players])
    }

    pub fn add(&mut self, table: &[usize]) {
        pairs(table).for_each(|(one, other)| self.0[one][other] += 1);
    }

    fn remove(&mut self, table: &[usize]) {
        pairs(table).for_each(|(one, other)| self.0[one][other] -= 1);
    }

    fn are_new(&self, one: usize, other: usize) -> bool {
        self.0[one][other] == 0
    }

    /// Splits `players` into tables, of which the first has the first player. If it can, it leaves a
    /// way to play the other `rounds` without a repeat too.
    pub fn seat(&self, players: &[usize], seats: usize, rounds: usize) -> Vec<Table> {
        let ahead = if players.len() <= LOOK_AHEAD_UP_TO { rounds } else { 1 };
        let planned = (1..=ahead).rev().find_map(|rounds| {
            let mut search = Search { meetings: self.clone(), players, seats, steps: SEARCH_STEPS };
            search.complete(Vec::new(), players, rounds)
        });
        match planned {
            Some(plan) => plan.into_iter().rev().take(players.len() / seats).collect(),
            None if seats == 2 => self.by_matching(players),
            None => self.by_swaps(players, seats),
        }
    }

    /// Pairs with the fewest repeats that are possible.
    fn by_matching(&self, players: &[usize]) -> Vec<Table> {
        let (mut left, mut tables) = (players.to_vec(), Vec::new());
        while let [first, rest @ ..] = &left[..] {
            let without = |other| Vec::from_iter(rest.iter().copied().filter(|&it| it != other));
            let most = self.most_new_pairs(&left);
            let mut others = rest.to_vec();
            others.sort_by_key(|&other| self.0[*first][other]);
            let keeps_most = |&other: &usize| {
                usize::from(self.are_new(*first, other)) + self.most_new_pairs(&without(other))
                    == most
            };
            let other = others.into_iter().find(keeps_most).expect("some largest matching has it");
            tables.push(vec![*first, other]);
            left = without(other);
        }
        tables
    }

    /// The most pairs who have not met that `players` can be split into.
    fn most_new_pairs(&self, players: &[usize]) -> usize {
        let new_to = |one| players.iter().filter(move |&&it| it != one && self.are_new(one, it));
        // By Dirac's theorem, all can be paired if each is new to half of them.
        if players.iter().all(|&one| 2 * new_to(one).count() >= players.len()) {
            return players.len() / 2;
        }
        let edges = pairs(players).filter(|&(one, other)| one < other && self.are_new(one, other));
        let graph =
            UnGraph::<(), ()>::from_edges(edges.map(|(one, other)| (one as u32, other as u32)));
        maximum_matching(&graph).len()
    }

    /// Seats neighbours together, and then swaps players, the nearest first, while that spares a repeat.
    fn by_swaps(&self, players: &[usize], seats: usize) -> Vec<Table> {
        let mut order = players.to_vec();
        let repeats_at = |order: &[usize], place: usize| -> u32 {
            let table = &order[place - place % seats..][..seats];
            pairs(table).map(|(one, other)| u32::from(self.0[one][other]).pow(2)).sum()
        };
        let mut improved = true;
        while std::mem::take(&mut improved) {
            for distance in 1..order.len() {
                for (one, other) in (0..).zip(distance..order.len()) {
                    let repeats =
                        |order: &[usize]| repeats_at(order, one) + repeats_at(order, other);
                    let before = repeats(&order);
                    order.swap(one, other);
                    if before > 0 && repeats(&order) < before {
                        improved = true;
                    } else {
                        order.swap(one, other);
                    }
                }
            }
        }
        order.chunks(seats).map(<[_]>::to_vec).collect()
    }
}

/// Every two of `players`, both ways round.
fn pairs(players: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    let all = players.iter().flat_map(move |&one| players.iter().map(move |&other| (one, other)));
    all.filter(|(one, other)| one != other)
}

/// A depth-first search for some rounds without a repeat.
struct Search<'a> {
    meetings: Meetings,
    players: &'a [usize],
    seats: usize,
    /// How many are left.
    steps: usize,
}

impl Search<'_> {
    /// Fills `table` and the rest of its round from `left`, and then the other `rounds`. Gives their
    /// tables, last first.
    fn complete(&mut self, table: Table, left: &[usize], rounds: usize) -> Option<Vec<Table>> {
        self.steps = self.steps.checked_sub(1)?;
        if table.len() == self.seats {
            self.meetings.add(&table);
            let plan = match left {
                [] if rounds == 1 => Some(Vec::new()),
                [] => self.complete(Vec::new(), self.players, rounds - 1),
                _ => self.complete(Vec::new(), left, rounds),
            };
            self.meetings.remove(&table);
            return plan.map(|mut plan| {
                plan.push(table);
                plan
            });
        }
        // The first who is left must sit somewhere, so only they need be tried at an empty table.
        for at in 0..if table.is_empty() { 1 } else { left.len() } {
            if self.steps > 0 && table.iter().all(|&seated| self.meetings.are_new(seated, left[at]))
            {
                let (table, left) = (
                    [&table[..], &left[at..=at]].concat(),
                    [&left[..at], &left[at + 1..]].concat(),
                );
                if let Some(plan) = self.complete(table, &left, rounds) {
                    return Some(plan);
                }
            }
        }
        None
    }
}
