//! The luck report, held against whole games.

use fogwood_engine::{Bot, Entry, Luck, TitleId};

use super::games::Played;

#[test]
fn luck_expects_the_odds_that_each_seat_was_offered() {
    for &title in TitleId::ALL {
        let mut played = Played::start(title, 3, "");
        let mut offered = [(0, 0.0); 2];
        while let Some(seat) = played.game.waiting_on().iter().next() {
            let legal = played.game.legal_actions(seat);
            played = played.play(Bot::Greedy, 1);
            let Entry::Acted(acted) = &played.events.last().unwrap().entry else { unreachable!() };
            let chosen = legal.iter().find(|legal| legal.action == acted.action).unwrap();
            // An action with no chance at all rolls dice in one title and none in another.
            if let Some(odds) = chosen.odds.filter(|&odds| odds > 0.0) {
                let (attempts, expected) = &mut offered[seat.index()];
                (*attempts, *expected) = (*attempts + 1, *expected + odds);
            }
        }
        let luck = Luck::of(&played.game, &played.events);
        assert_eq!(luck.seats.len(), offered.len());
        for (seat, (attempts, expected)) in luck.seats.iter().zip(offered) {
            assert!(attempts > 0 && seat.attempts >= attempts, "{seat:?}");
            assert!((1..=attempts).contains(&seat.successes), "{seat:?}");
            assert_eq!(seat.expected_successes, expected);
            assert_eq!(seat.faces.iter().map(|face| face.count).sum::<u32>(), seat.dice);
        }
    }
}
