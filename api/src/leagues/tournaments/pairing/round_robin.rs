//! A round robin, as a cyclic design. The players stand in a circle, and a few tables are each turned
//! through every place on it. So everyone has each seat equally often, and how often two players meet
//! depends only on how far apart they stand.

/// All the games. `players` are at least `seats`.
pub fn round_robin<P: Copy>(players: &[P], seats: usize) -> Vec<Vec<P>> {
    let count = players.len();
    let mut tables = Vec::new();
    if seats == 2 {
        for distance in 1..=count / 2 {
            // Turning a pair of opposites all the way round would make it twice.
            let turns = if 2 * distance == count { distance } else { count };
            tables.extend((0..turns).map(|at| vec![players[at], players[(at + distance) % count]]));
        }
        return tables;
    }
    for base in base_tables(count, seats) {
        let turned = |turn| base.iter().map(|place| players[(place + turn) % count]).collect();
        tables.extend((0..count).map(turned));
    }
    tables
}

/// The fewest tables whose turns have every two players meet, and no two meet more than once more
/// than any other two.
fn base_tables(count: usize, seats: usize) -> Vec<Vec<usize>> {
    let mut candidates = vec![vec![0]];
    for _ in 1..seats {
        let extend = |table: Vec<usize>| {
            (table[table.len() - 1] + 1..count).map(move |place| [&table[..], &[place]].concat())
        };
        candidates = candidates.into_iter().flat_map(extend).collect();
    }
    let (meetings_in_table, distances) = (seats * (seats - 1), count - 1);
    let mut tables = distances.div_ceil(meetings_in_table);
    loop {
        let least = tables * meetings_in_table / distances;
        if let Some(found) = choose(&candidates, tables, &vec![0; count], least) {
            return found;
        }
        tables += 1;
    }
}

/// Chooses `tables` more of the candidates, so that the `meetings` at every distance come to `least`
/// or one more.
fn choose(
    candidates: &[Vec<usize>],
    tables: usize,
    meetings: &[usize],
    least: usize,
) -> Option<Vec<Vec<usize>>> {
    let count = meetings.len();
    let lacking = meetings[1..].iter().map(|&met| least.saturating_sub(met)).sum::<usize>();
    let seats = candidates.first()?.len();
    if lacking > tables * seats * (seats - 1) || meetings[1..].iter().any(|&met| met > least + 1) {
        return None;
    }
    if tables == 0 {
        return Some(Vec::new());
    }
    candidates.iter().enumerate().find_map(|(i, table)| {
        let mut meetings = meetings.to_vec();
        for (one, other) in table.iter().flat_map(|one| table.iter().map(move |it| (one, it))) {
            meetings[(count + one - other) % count] += 1;
        }
        let mut chosen = choose(&candidates[i..], tables - 1, &meetings, least)?;
        chosen.push(table.clone());
        Some(chosen)
    })
}
