use std::collections::BTreeMap;

use fogwood_engine::{PlayerId, Status, Stream};
use uuid::Uuid;

use super::{round_robin, swiss};
use crate::leagues::Pairing;

fn field(count: usize) -> Vec<PlayerId> {
    (1..=count as u128).map(|number| Uuid::from_u128(number).into()).collect()
}

/// The least and the most that `count` gives for any of `items`.
fn range<T>(items: impl IntoIterator<Item = T>, count: impl Fn(T) -> usize) -> (usize, usize) {
    items
        .into_iter()
        .map(count)
        .fold((usize::MAX, 0), |(least, most), it| (least.min(it), most.max(it)))
}

fn meetings(players: &[PlayerId], tables: &[Vec<PlayerId>]) -> (usize, usize) {
    let mut met = BTreeMap::<_, usize>::new();
    for table in tables {
        for pair in table.iter().flat_map(|one| table.iter().map(move |other| (one, other))) {
            *met.entry(pair).or_default() += 1;
        }
    }
    let pairs = players.iter().flat_map(|one| players.iter().map(move |other| (one, other)));
    range(pairs.filter(|(one, other)| one < other), |pair| {
        met.get(&pair).copied().unwrap_or_default()
    })
}

#[test]
fn every_round_robin_spreads_its_meetings_and_its_seats_evenly() {
    for (seats, count) in (2..=4).flat_map(|seats| (seats..=20).map(move |count| (seats, count))) {
        let players = field(count);
        let tables = round_robin(&players, seats);
        let case = format!("{count} players at {seats} seats");
        let (least, most) = meetings(&players, &tables);
        assert!(least >= 1 && most - least <= 1, "{case} meet {least} to {most} times");
        assert!(seats > 2 || most == 1, "{case}");
        let (fewest, most) =
            range(&players, |it| tables.iter().filter(|table| table.contains(it)).count());
        assert!(fewest == most && most <= 19, "{case} have {fewest} to {most} games");
        let (fewest, most) =
            range(&players, |it| tables.iter().filter(|table| table[0] == *it).count());
        assert!(most - fewest <= usize::from(seats == 2 && count % 2 == 0), "{case}: first seats");
    }
}

/// Pairs `rounds` rounds, ranking the field at random before each.
fn play(count: usize, seats: usize, rounds: u16, seed: u8) -> (Vec<Vec<PlayerId>>, Vec<PlayerId>) {
    let (mut ranked, mut rng) = (field(count), Stream::new([seed; 32], 0));
    let (mut played, mut all_byes) = (Vec::new(), Vec::new());
    for round in 1..=rounds {
        ranked.sort_by_cached_key(|_| rng.key());
        let (tables, byes) = swiss(&ranked, seats, &played, usize::from(rounds - round) + 1);
        let mut placed = [tables.concat(), byes.clone()].concat();
        placed.sort();
        assert_eq!(placed, field(count), "everyone has one place in a round");
        assert!(tables.iter().all(|table| table.len() == seats));
        played.extend(tables.into_iter().map(|players| Pairing {
            game: Uuid::nil().into(),
            round,
            players,
            byes: byes.clone(),
            status: Status::Finished,
            ranks: Vec::new(),
        }));
        all_byes.extend(byes);
        let (fewest, most) = range(&ranked, |it| all_byes.iter().filter(|bye| *bye == it).count());
        assert!(most - fewest <= 1, "nobody has a second bye before all have had one");
    }
    (played.into_iter().map(|pairing| pairing.players).collect(), all_byes)
}

#[test]
fn a_two_seat_swiss_repeats_no_pairing_even_when_all_must_meet() {
    for (count, seed) in (2..=12).flat_map(|count| (0..4).map(move |seed| (count, seed))) {
        let (tables, _) = play(count, 2, (count - 1 + count % 2) as u16, seed);
        assert_eq!(meetings(&field(count), &tables), (1, 1), "{count} players, seed {seed}");
    }
}

#[test]
fn a_swiss_with_room_repeats_no_meeting() {
    for (count, seats, rounds) in
        [(33, 2, 16), (255, 2, 20), (9, 3, 4), (31, 3, 5), (16, 4, 5), (34, 4, 4), (256, 4, 10)]
    {
        let (tables, _) = play(count, seats, rounds, 1);
        assert_eq!(meetings(&field(count), &tables).1, 1, "{count} players at {seats} seats");
    }
}

#[test]
fn a_swiss_with_too_many_rounds_still_pairs_everyone_and_spreads_the_repeats() {
    for (count, seats, rounds, most) in
        [(2, 2, 3, 3), (4, 2, 6, 2), (5, 2, 10, 3), (4, 3, 4, 2), (9, 4, 4, 3)]
    {
        let (tables, _) = play(count, seats, rounds, 2);
        let met = meetings(&field(count), &tables);
        assert!(met.1 <= most, "{count} players at {seats} seats meet {met:?} times");
    }
}

#[test]
fn neighbours_meet_and_the_last_sits_out() {
    let players = field(5);
    let (mut tables, byes) = swiss(&players, 2, &[], 1);
    tables.iter_mut().for_each(|table| table.sort());
    assert_eq!(
        (tables, byes),
        (vec![players[..2].to_vec(), players[2..4].to_vec()], vec![players[4]])
    );
}

#[test]
fn first_seats_go_round() {
    let (tables, _) = play(32, 2, 10, 3);
    let (fewest, most) =
        range(field(32), |it| tables.iter().filter(|table| table[0] == it).count());
    assert!(fewest >= 4 && most <= 6, "{fewest} to {most} of 10");
}
