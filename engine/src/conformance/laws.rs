//! The laws of [`crate::title::Title`], each checked at positions from many games.

use serde_json::{Value, json};

use super::samples::*;
use crate::{Action, Chance, Log, Names, Outcome, Seat, Stream, Table, Viewer};

fn play(
    table: &Table,
    seat: Seat,
    action: Action,
) -> Result<(Table, Vec<Outcome>), crate::Refusal> {
    let (mut table, mut outcomes) = (*table, Vec::new());
    table.apply(seat, action, &mut Chance::new([3; 32]), &mut Log::to(&mut outcomes))?;
    Ok((table, outcomes))
}

/// `action` with one field taken from `donor`, or one item of an array added or dropped.
fn cross(action: Action, donor: Action, rng: &mut Stream) -> Value {
    let (mut action, donor) = (json!(action), json!(donor));
    let fields: Vec<_> = donor.as_object().unwrap().iter().collect();
    let &(name, value) = rng.pick(&fields).unwrap();
    match (&mut action[name], value, rng.below(3)) {
        (Value::Array(items), Value::Array(more), 0) => items.extend(rng.pick(more).cloned()),
        (Value::Array(items), _, 1) if !items.is_empty() => {
            items.remove(rng.below(items.len() as u32) as usize);
        }
        (field, ..) => *field = value.clone(),
    }
    action
}

#[test]
fn an_action_is_accepted_exactly_when_it_is_listed_and_a_refusal_changes_nothing() {
    let mut rng = Stream::new([6; 32], 0);
    let (mut accepted, mut refused) = (0, 0);
    for (playout, Decision { table, seat, .. }) in positions() {
        let listed = legal(table, *seat);
        for (i, action) in
            listed.iter().enumerate().filter(|(i, _)| i % 7 == 0 || listed.len() < 30)
        {
            assert!(!listed[..i].contains(action), "{action:?} is listed twice");
            play(table, *seat, *action).unwrap();
        }
        for _ in 0..12 {
            let base = *rng.pick(&listed).unwrap();
            let elsewhere = rng.pick(&playout.positions).unwrap().action;
            let json = match rng.below(4) {
                0 => json!(elsewhere),
                1 => cross(base, elsewhere, &mut rng),
                _ => cross(base, *rng.pick(&listed).unwrap(), &mut rng),
            };
            let Ok(action) = playout.settings.title.read_action(&json) else { continue };
            let actor = seat.after(u8::from(rng.below(8) == 0), playout.settings.seats);
            let (mut after, mut chance, mut outcomes) = (*table, Chance::new([4; 32]), Vec::new());
            let result = after.apply(actor, action, &mut chance, &mut Log::to(&mut outcomes));
            assert_eq!(result.is_ok(), legal(table, actor).contains(&action), "{json}: {result:?}");
            let Err(refusal) = result else {
                accepted += 1;
                continue;
            };
            refused += 1;
            assert!(
                after == *table && outcomes.is_empty(),
                "{json} was refused, but did something"
            );
            let draw = |chance: &mut Chance| {
                let mut items =
                    [0, 1, 2, 3, 4, 5, 6, 7].map(|i| (i, chance.roll([1, 2, 3, 4, 5, 6])));
                chance.shuffle(&mut items);
                items
            };
            assert_eq!(draw(&mut chance), draw(&mut Chance::new([4; 32])), "{json} used up chance");
            let elsewhere = play(&redealt(table, Viewer::Seat(actor), 1), actor, action);
            assert_eq!(elsewhere.err().as_ref(), Some(&refusal), "a refusal gives a secret away");
            assert!(crate::reasons().any(|reason| reason == refusal.reason()));
        }
    }
    assert!(accepted > 5_000 && refused > 5_000, "{accepted} accepted, {refused} refused");
}

#[test]
fn a_listed_action_reads_back_as_itself_whatever_the_order_of_its_arrays() {
    for (playout, Decision { action, .. }) in positions() {
        let mut json = json!(action);
        json.as_object_mut()
            .unwrap()
            .values_mut()
            .filter_map(Value::as_array_mut)
            .for_each(|items| items.reverse());
        assert_eq!(playout.settings.title.read_action(&json).as_ref(), Ok(action));
        json["surplus"] = json!(1);
        assert!(playout.settings.title.read_action(&json).is_err(), "{json}");
    }
}

#[test]
fn pieces_are_conserved_by_play_and_by_redealing() {
    let pieces = |table: &Table| {
        let mut pieces = table.pieces();
        pieces.sort_unstable();
        pieces
    };
    for playout in PLAYOUTS.iter() {
        let all = pieces(&playout.end);
        assert!(!all.is_empty());
        for Decision { table, seat, .. } in playout.positions.iter().step_by(5).take(60) {
            assert_eq!(pieces(table), all);
            assert_eq!(pieces(&redealt(table, Viewer::Seat(*seat), 1)), all);
        }
    }
}

#[test]
fn games_end_in_a_catalogued_way_with_scores_that_add_up() {
    for Playout { settings, positions, end } in PLAYOUTS.iter() {
        let about = settings.title.about();
        assert!(positions.iter().all(|position| position.table.ending().is_none()));
        assert!(about.endings.iter().any(|term| Some(term.id) == end.ending()));
        for table in [&positions[positions.len() / 2].table, end] {
            for seat in Seat::all(settings.seats) {
                let lines = table.score_lines(seat);
                assert_eq!(
                    lines.iter().map(|line| line.points).sum::<i32>(),
                    table.score(seat, Viewer::All)
                );
                assert!(
                    lines
                        .iter()
                        .all(|line| about.score_lines.iter().any(|term| term.id == line.kind))
                );
            }
        }
    }
}

#[test]
fn redealing_what_a_viewer_cannot_see_changes_nothing_that_they_can() {
    let (mut tries, mut changed) = (0, 0);
    for (i, (playout, Decision { table, .. })) in positions().enumerate() {
        let settings = &playout.settings;
        let viewer = viewers(settings).nth(i % (usize::from(settings.seats) + 1)).unwrap();
        let seen = |table: &Table| {
            let scores: Vec<_> =
                Seat::all(settings.seats).map(|seat| table.score(seat, viewer)).collect();
            let own = Seat::all(settings.seats).filter(|&seat| viewer.knows(seat));
            let actions = own.flat_map(|seat| {
                legal(table, seat).into_iter().map(move |action| (action, table.odds(seat, action)))
            });
            (text(&table.view(viewer)), table.waiting_on(), scores, actions.collect::<Vec<_>>())
        };
        let other = redealt(table, viewer, 1);
        assert_eq!(seen(&other), seen(table));
        assert!(redealt(&other, viewer, 2) == redealt(table, viewer, 2), "a redeal keeps a secret");
        assert!(redealt(table, Viewer::All, 1) == *table);
        tries += 1;
        changed += usize::from(text(&other.view(Viewer::All)) != text(&table.view(Viewer::All)));
    }
    assert!(changed * 10 > tries * 9, "only {changed} of {tries} redeals changed anything");
}

#[test]
fn outcomes_tell_a_viewer_no_more_than_the_table_does() {
    let mut compared = 0;
    for (i, (playout, &Decision { ref table, seat, action })) in positions().enumerate() {
        let viewer =
            viewers(&playout.settings).nth(i % (usize::from(playout.settings.seats) + 1)).unwrap();
        let seen = |(table, outcomes): (Table, Vec<Outcome>)| {
            let mut told: Vec<_> =
                outcomes.iter().map(|outcome| text(&outcome.masked(viewer))).collect();
            told.sort_unstable();
            (text(&table.view(viewer)), told)
        };
        let Ok(elsewhere) = play(&redealt(table, viewer, 1), seat, action) else { continue };
        let (here, elsewhere) = (seen(play(table, seat, action).unwrap()), seen(elsewhere));
        if here.0 == elsewhere.0 {
            assert_eq!(here.1, elsewhere.1);
            compared += 1;
        }
    }
    assert!(compared > 1_000, "only {compared} positions could be compared");
}

#[test]
fn odds_match_how_often_rolls_succeed() {
    let mut rng = Stream::new([7; 32], 0);
    for title in crate::TitleId::ALL {
        let (mut surplus, mut variance) = (0.0, 0.0);
        for (_, &Decision { ref table, seat, action }) in
            positions().filter(|(p, _)| p.settings.title == *title)
        {
            for _ in 0..20 {
                let (mut after, mut outcomes) = (*table, Vec::new());
                after
                    .apply(seat, action, &mut Chance::new(rng.key()), &mut Log::to(&mut outcomes))
                    .unwrap();
                let rolls: Vec<_> = outcomes.iter().filter_map(Outcome::roll).collect();
                match (table.odds(seat, action), rolls.as_slice()) {
                    (None | Some(0.0), []) => {}
                    (Some(odds), [roll]) => {
                        assert!(if roll.success { odds > 0.0 } else { odds < 1.0 }, "{action:?}");
                        surplus += f64::from(u8::from(roll.success)) - odds;
                        variance += odds * (1.0 - odds);
                    }
                    (odds, _) => panic!("{action:?} has odds {odds:?} and {} rolls", rolls.len()),
                }
            }
        }
        assert!(
            variance > 100.0 && surplus.abs() < 4.0 * f64::sqrt(variance),
            "{title}: {surplus} ± √{variance}"
        );
    }
}

#[test]
fn every_action_can_be_told_and_every_table_drawn() {
    let names = Names::new(|seat| Some(format!("Player {seat}")));
    for (playout, &Decision { ref table, seat, action }) in positions().step_by(3) {
        let (after, outcomes) = play(table, seat, action).unwrap();
        assert!(!outcomes.is_empty(), "{action:?} has no outcome to tell it by");
        for outcome in outcomes {
            let sentence =
                outcome.masked(Viewer::Spectator).narrate(playout.settings.title, &names, None);
            assert!(sentence.ends_with(['.', '!']), "{sentence}");
        }
        assert!(after.view(Viewer::Seat(seat)).draw(&names).contains(&names[seat]));
    }
}

/// Wide characters cannot misalign a table in which no name comes before a column.
#[test]
fn a_name_moves_nothing_else_in_the_drawn_table() {
    let name = |seat: Seat| format!("{}{seat}", "龍".repeat(30));
    let (short, wide) = (Names::new(|_| None), Names::new(|seat| Some(name(seat))));
    let namesakes = Names::new(|_| Some("Ada".to_owned()));
    for (_, Decision { table, seat, .. }) in positions().step_by(29) {
        let view = table.view(Viewer::Seat(*seat));
        let drawn = view.draw(&wide);
        let renamed = Seat::all(Seat::MOST)
            .fold(drawn.clone(), |text, seat| text.replace(&name(seat), &short[seat]));
        assert_eq!(renamed, view.draw(&short));
        assert!(drawn.lines().all(|line| !(line.contains('龍') && line.contains("  "))), "{drawn}");
        assert!(!view.draw(&namesakes).contains(") (seat"), "a seat is numbered twice");
    }
}
