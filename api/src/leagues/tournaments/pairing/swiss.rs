//! A round of a Swiss: who sits out, who meets whom, and who plays first.

use std::collections::HashMap;

use fogwood_engine::PlayerId;

use super::tables::Meetings;
use crate::leagues::Pairing;

/// What the rounds so far have given one player.
#[derive(Clone, Copy, Default)]
struct Record {
    byes: usize,
    last_bye: u16,
    firsts: usize,
    last_first: u16,
}

/// The next round's tables and byes. `ranked` are those still in the tournament, best first, and
/// `rounds_left` counts this one.
pub fn swiss(
    ranked: &[PlayerId],
    seats: usize,
    played: &[Pairing],
    rounds_left: usize,
) -> (Vec<Vec<PlayerId>>, Vec<PlayerId>) {
    let places = HashMap::<_, _>::from_iter(ranked.iter().copied().zip(0..));
    let place_of = |player: &PlayerId| -> Option<usize> { places.get(player).copied() };
    // With two seats, the bye is one more player: whoever is paired with it sits out.
    let bye = (seats == 2 && ranked.len() % 2 == 1).then_some(ranked.len());
    let mut meetings = Meetings::new(ranked.len() + 1);
    let mut records = vec![Record::default(); ranked.len()];
    for pairing in played {
        meetings.add(&Vec::from_iter(pairing.players.iter().filter_map(place_of)));
        if let Some(first) = pairing.players.first().and_then(place_of) {
            records[first].firsts += 1;
            records[first].last_first = pairing.round;
        }
        for place in pairing.byes.iter().filter_map(place_of) {
            records[place].byes += usize::from(records[place].last_bye != pairing.round);
            records[place].last_bye = pairing.round;
        }
    }

    let mut playing = Vec::from_iter(0..ranked.len());
    let mut byes = Vec::new();
    if let Some(bye) = bye {
        let fewest = records.iter().map(|record| record.byes).min().unwrap_or_default();
        for place in (0..ranked.len()).filter(|&place| records[place].byes > fewest) {
            meetings.add(&[place, bye]);
        }
        // It chooses first, and from the bottom.
        playing.reverse();
        playing.insert(0, bye);
    } else {
        byes = Vec::from_iter(playing.iter().copied().rev());
        byes.sort_by_key(|&place| records[place].byes);
        byes.truncate(ranked.len() % seats);
        playing.retain(|place| !byes.contains(place));
    }
    let mut tables = meetings.seat(&playing, seats, rounds_left);
    if bye.is_some() {
        byes.push(tables.remove(0)[1]);
    }
    tables.sort_by_key(|table| table.iter().copied().min());
    for table in &mut tables {
        // Of two who have been first equally often and equally long ago, the lower ranked is.
        table
            .sort_by_key(|&it| (records[it].firsts, records[it].last_first, std::cmp::Reverse(it)));
    }
    let players =
        |places: Vec<usize>| Vec::from_iter(places.into_iter().map(|place| ranked[place]));
    (tables.into_iter().map(players).collect(), players(byes))
}
