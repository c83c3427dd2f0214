//! What holds for every bot at every title.

use serde_json::json;

use super::*;
use crate::results::results;
use crate::{Chance, Log, NewGame, Settings, TitleId};

/// Two seats at each title and rule set, with the default options.
fn duels() -> impl Iterator<Item = Settings> {
    TitleId::ALL.iter().flat_map(|title| {
        ["house", "rulebook"].map(|ruleset| {
            NewGame::read(json!({"title": title, "ruleset": ruleset})).unwrap().settings().clone()
        })
    })
}

/// The settings of the test vectors, which cover every option and number of seats.
fn varied_settings() -> impl Iterator<Item = Settings> {
    crate::conformance::vectors::all().map(|vector| vector.start().0.settings().clone())
}

/// Plays a whole game, in which `choose` decides for every seat.
fn play(
    settings: &Settings,
    deal: u8,
    mut choose: impl FnMut(&Table, Seat, [u8; 32]) -> Action,
) -> Table {
    let (mut chance, mut luck) = (Chance::new([deal; 32]), Stream::new([deal; 32], 9));
    let mut table = settings.deal(&mut chance, &mut Log::none());
    while let Some(seat) = table.waiting_on().iter().next() {
        let action = choose(&table, seat, luck.key());
        table.apply(seat, action, &mut chance, &mut Log::none()).unwrap();
    }
    table
}

fn choice(bot: Bot, table: &Table, seat: Seat, luck: [u8; 32]) -> Action {
    bot.choose(Perspective::new(table, seat, luck).unwrap())
}

/// How many of `games` the first bot wins outright, taking each seat in turn.
fn wins(settings: &Settings, bots: [Bot; 2], games: u8) -> usize {
    let won = |&game: &u8| {
        let side = usize::from(game % 2);
        let end = play(settings, game / 2, |table, seat, luck| {
            choice(bots[seat.index() ^ side], table, seat, luck)
        });
        results(&end, 2, |_| None)[1 - side].rank == 2
    };
    (0..games).filter(won).count()
}

#[test]
fn a_choice_is_legal_and_owes_nothing_to_hidden_cards() {
    let (mut decisions, mut disguised) = (0, 0);
    for settings in varied_settings() {
        play(&settings, 1, |table, seat, luck| {
            let mut other = *table;
            other.redeal(Viewer::Seat(seat), &mut Stream::new(luck, 1));
            decisions += 1;
            disguised += usize::from(other != *table);
            let mut legal = Vec::new();
            table.legal(seat, &mut legal);
            for &bot in Bot::ALL.iter().filter(|&&bot| bot != Bot::Search || decisions % 97 == 0) {
                let action = choice(bot, table, seat, luck);
                assert!(legal.contains(&action), "{bot} chose {action:?}");
                assert_eq!(choice(bot, &other, seat, luck), action, "{bot} saw a secret");
            }
            // Random moves lead to positions that a sensible player never sees.
            choice(if luck[0] < 40 { Bot::Random } else { Bot::Greedy }, table, seat, luck)
        });
    }
    assert!(disguised * 10 > decisions * 9, "{disguised} of {decisions} tables differed");
}

#[test]
fn greedy_brings_every_game_to_a_natural_end() {
    for settings in varied_settings() {
        for deal in 0..20 {
            let end =
                play(&settings, deal, |table, seat, luck| choice(Bot::Greedy, table, seat, luck));
            assert!(end.turn().number < 300, "{} turns of {settings:?}", end.turn().number);
        }
    }
}

#[test]
fn greedy_nearly_always_beats_random() {
    for settings in duels() {
        let wins = wins(&settings, [Bot::Greedy, Bot::Random], 100);
        assert!(wins >= 95, "{wins} of 100 at {settings:?}");
    }
}

#[test]
fn a_bot_is_written_as_its_name() {
    for bot in Bot::ALL {
        assert_eq!(json!(bot), json!(bot.to_string()));
    }
}
