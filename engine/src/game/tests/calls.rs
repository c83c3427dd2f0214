//! How often standing orders spare the players of two-seat Dragonwood a call.

use super::*;

/// A way to play. Whenever such a player is called they decide as `greedy` does, and give new orders.
#[derive(Clone, Copy, Debug)]
enum Habit {
    NoOrders,
    /// Orders 20 draws, with this `until_odds`.
    DrawUntilOdds(f64),
    /// Orders enough draws to have this many cards.
    DrawUpTo(usize),
}

impl Habit {
    fn orders(self, game: &Game, seat: Seat) -> Value {
        let draws = |count| vec![json!({"type": "reload"}); count];
        match self {
            Self::NoOrders => json!({"actions": []}),
            Self::DrawUntilOdds(odds) => json!({"actions": draws(20), "until_odds": odds}),
            Self::DrawUpTo(cards) => {
                let state = json!(game.state(Viewer::Seat(seat)));
                let hand = state["players"][seat.index()]["hand"].as_array().unwrap().len();
                json!({"actions": draws(cards.saturating_sub(hand))})
            }
        }
    }
}

/// The finished game, and its calls: one for each wait that orders left to a player.
fn play_out(seed: u8, habits: [Habit; 2]) -> (Game, usize) {
    let settings = json!({"title": "dragonwood", "first_seat": null});
    let mut game = filled(create(settings, seed).unwrap().0);
    let (mut orders, mut calls) = ([Orders::default(), Orders::default()], Vec::new());
    while let Some(seat) = game.waiting_on().iter().next() {
        let (wait, index) = ((seat, place(&game, seat).wait), seat.index());
        if !calls.contains(&wait) {
            calls.push(wait);
        }
        play(&mut game, seat, second(0));
        let request = habits[index].orders(&game, seat);
        orders[index] = game.read_orders([HOST, BEN][index], &request).unwrap_or_default();
        while let Some(seat) = game.player_on_turn().and_then(|player| game.seat_of(player))
            && let Some(entry) = orders[seat.index()].take_next(&game)
        {
            game.record(second(0), entry).unwrap();
        }
    }
    (game, calls.len())
}

fn mean_calls(habit: Habit, games: u16) -> f64 {
    let calls: usize = (0..games).map(|seed| play_out(seed as u8, [habit; 2]).1).sum();
    calls as f64 / f64::from(games)
}

#[test]
fn orders_to_fill_the_hand_halve_the_calls() {
    assert!(mean_calls(Habit::DrawUpTo(9), 20) < mean_calls(Habit::NoOrders, 20) / 2.0);
}

#[test]
#[ignore = "a measurement, which prints the table in docs/orders.md"]
fn measure_calls() {
    use Habit::*;
    for habit in [NoOrders, DrawUntilOdds(0.6), DrawUpTo(7), DrawUpTo(8), DrawUpTo(9)] {
        let wins = |habits, seat: usize| {
            let won = |&seed: &u8| play_out(seed, habits).0.results().unwrap()[seat].rank == 1;
            (0..=255).filter(won).count() as f64
        };
        let share = (wins([habit, NoOrders], 0) + wins([NoOrders, habit], 1)) / 5.12;
        println!("{habit:?}: {:.0} calls, and wins {share:.0}%", mean_calls(habit, 256));
    }
}
