//! What holds for every bot at every title.

use serde_json::json;

use super::prospect::Appraiser;
use super::*;
use crate::network::Network;
use crate::{Chance, Game, Log, NewGame, SeatResult, Seats, Settings, TitleId};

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
    let (mut chance, mut rng) = (Chance::new([deal; 32]), Stream::new([deal; 32], 9));
    let mut table = settings.deal(&mut chance, &mut Log::none());
    while let Some(seat) = table.waiting_on().iter().next() {
        let action = choose(&table, seat, rng.key());
        table.apply(seat, action, &mut chance, &mut Log::none()).unwrap();
    }
    table
}

fn choice(bot: Bot, table: &Table, seat: Seat, rng: [u8; 32]) -> Action {
    bot.choose(Perspective::new(table, seat, rng).unwrap())
}

/// The results of two bots over some deals, with each bot in each seat.
fn duel(settings: &Settings, bots: [Bot; 2], deals: u8) -> Vec<[SeatResult; 2]> {
    let games = (0..deals).flat_map(|deal| [(deal, 0), (deal, 1)]);
    let results = games.map(|(deal, side)| {
        let end = play(settings, deal, |table, seat, rng| {
            choice(bots[seat.index() ^ side], table, seat, rng)
        });
        let results = end.rank(2, |_| None);
        [results[side].clone(), results[1 - side].clone()]
    });
    results.collect()
}

#[test]
fn a_choice_is_legal_and_does_not_depend_on_hidden_cards() {
    let (mut decisions, mut disguised) = (0, 0);
    for settings in varied_settings() {
        play(&settings, 1, |table, seat, rng| {
            let mut other = *table;
            other.redeal(Viewer::Seat(seat), &mut Stream::new(rng, 1));
            decisions += 1;
            disguised += usize::from(other != *table);
            let mut legal = Vec::new();
            table.legal(seat, &mut legal);
            for &bot in Bot::ALL.iter().filter(|&&bot| bot != Bot::Search || decisions % 199 == 0) {
                let action = choice(bot, table, seat, rng);
                assert!(legal.contains(&action), "{bot} chose {action:?}");
                assert_eq!(choice(bot, &other, seat, rng), action, "{bot} saw a secret");
                let [here, there] = [table, &other].map(|table| {
                    bot.choose_at(table, seat, &mut Stream::new(rng, 0), &mut Vec::new())
                });
                assert_eq!(here, there, "{bot} would see a secret in a playout");
            }
            // Random moves lead to positions that a sensible player never sees.
            choice(if rng[0] < 40 { Bot::Random } else { Bot::Greedy }, table, seat, rng)
        });
    }
    assert!(disguised * 10 > decisions * 9, "{disguised} of {decisions} tables differed");
}

#[test]
fn a_choice_does_not_depend_on_the_seed() {
    for vector in crate::conformance::vectors::all().step_by(5) {
        let (game, _) = vector.start();
        let seat = game.waiting_on().iter().next().unwrap();
        let other = game.with_other_secrets(Viewer::Seat(seat), [1; 32]).unwrap();
        assert!(other.seed() != game.seed() && other.table() != game.table());
        for bot in Bot::ALL {
            let choice = |game: &Game| bot.choose(game.perspective(seat, [2; 32]).unwrap());
            assert_eq!(choice(&other), choice(&game));
        }
    }
}

#[test]
fn greedy_brings_every_game_to_a_natural_end() {
    for settings in varied_settings() {
        for deal in 0..20 {
            let end =
                play(&settings, deal, |table, seat, rng| choice(Bot::Greedy, table, seat, rng));
            assert!(end.turn().number < 300, "{} turns of {settings:?}", end.turn().number);
        }
    }
}

#[test]
fn greedy_nearly_always_beats_random() {
    for settings in duels() {
        let games = duel(&settings, [Bot::Greedy, Bot::Random], 50);
        let wins = games.iter().filter(|[greedy, random]| greedy.rank < random.rank).count();
        assert!(wins >= 95, "{wins} of 100 at {settings:?}");
    }
}

/// Over both seats of a deal, a search that only echoed `greedy` would win exactly half.
#[test]
fn search_beats_greedy() {
    let games = duels().flat_map(|settings| duel(&settings, [Bot::Search, Bot::Greedy], 2));
    let won: Vec<_> = games.map(|[search, greedy]| search.rank < greedy.rank).collect();
    assert!(won.iter().filter(|&&won| won).count() * 2 > won.len(), "{won:?}");
}

/// The share of games that the best prospect wins against `greedy`, with no playouts. By default
/// the prospects are those of the title's own network.
fn wins_by_prospects(settings: &Settings, network: Option<&Network>) -> f32 {
    fn best<T: Tactics>(table: &T, seat: Seat, network: Option<&Network>) -> T::Action {
        let mut appraiser =
            Appraiser::new(network.unwrap_or(table.network()), Seat::all(2).collect());
        appraiser.choose(table, seat, T::WIDTH).unwrap().0
    }
    let games = (0..100).flat_map(|deal| [(deal, 0), (deal, 1)]);
    let won = games.filter(|&(deal, side)| {
        let end = play(settings, deal, |table, seat, rng| match seat.index() == side {
            true => with_title!(table, table => best(table, seat, network).into()),
            false => choice(Bot::Greedy, table, seat, rng),
        });
        end.rank(2, |_| None)[1 - side].rank > 1
    });
    won.count() as f32 / 200.0
}

/// This fails if a title's inputs change and its networks are not trained again.
#[test]
fn the_networks_alone_beat_greedy() {
    for settings in duels() {
        let share = wins_by_prospects(&settings, None);
        assert!(share > 0.5, "{share} at {settings:?}");
    }
}

#[test]
fn training_improves_a_network() {
    let settings = NewGame::read(json!({"title": "adventure_land"})).unwrap().settings().clone();
    let file = training::train(std::slice::from_ref(&settings), 400, 0.02);
    let trained = Network::read(&file.try_into().unwrap());
    let [before, after] =
        [&Network::UNTRAINED, &trained].map(|network| wins_by_prospects(&settings, Some(network)));
    assert!(after > before + 0.1, "from {before} to {after}");
}

#[test]
fn a_prospect_is_a_chance_and_does_not_depend_on_hidden_cards() {
    fn prospects<T: Tactics>(table: &T, seat: Seat) -> Vec<f32> {
        let everyone: Seats = Seat::all(table.seats()).collect();
        let mut appraiser = Appraiser::new(table.network(), everyone);
        let actions = prospect::shortlist(table, seat, 3);
        actions.filter_map(|it| Some(appraiser.prospect(table, seat, it)?.chance)).collect()
    }
    let mut compared = 0;
    for settings in varied_settings() {
        play(&settings, 2, |table, seat, rng| {
            let mut other = *table;
            other.redeal(Viewer::Seat(seat), &mut Stream::new(rng, 1));
            let [here, there] =
                [table, &other].map(|it| with_title!(it, it => prospects(it, seat)));
            assert_eq!(here, there, "at {settings:?}");
            assert!(here.iter().all(|chance| (0.0..=1.0).contains(chance)), "{here:?}");
            compared += here.len();
            choice(if rng[0] < 40 { Bot::Random } else { Bot::Greedy }, table, seat, rng)
        });
    }
    assert!(compared > 5_000, "only {compared} prospects were compared");
}

#[test]
fn a_bot_is_written_as_its_name() {
    for bot in Bot::ALL {
        assert_eq!(json!(bot), json!(bot.to_string()));
    }
}
