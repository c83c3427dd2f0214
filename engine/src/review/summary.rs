//! A seat's game in one sentence.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use crate::seat::PerSeat;
use crate::{Entry, Event, Game, Seat};

/// Two seats whose losses are closer than this played about as well as each other.
const CLEAR_LOSS: f64 = 0.05;
/// Less luck than this is not worth telling.
const CLEAR_LUCK: f64 = 0.15;

/// How the game went for `seat`. Its play is compared with that of the best-ranked other seat.
pub(super) fn sentence(
    game: &Game,
    events: &[Event],
    seat: Seat,
    losses: &PerSeat<f64>,
    luck: f64,
) -> String {
    let results = game.results().unwrap_or_default();
    let rival = results.iter().filter(|it| it.seat != seat).min_by_key(|it| it.rank);
    let (Some(own), Some(rival)) = (results.get(seat.index()), rival) else {
        return "The game was called off before you could finish it.".to_owned();
    };
    let play = sign(losses[rival.seat] - losses[seat], CLEAR_LOSS);
    let opening = match play {
        Greater => "You played better",
        Equal if results.len() == 2 => "You played about as well as your opponent",
        Equal => "You played about as well as your closest rival",
        Less => "You gave up more by your choices",
    };
    let resigned_at = game.places().nth(seat.index()).and_then(|(_, place)| place.resigned);
    let ending = match (rival.rank.cmp(&own.rank), play, sign(luck, CLEAR_LUCK)) {
        _ if own.resigned => match events.iter().find(|it| Some(it.seq) == resigned_at) {
            Some(Event { entry: Entry::Resigned(it), .. }) if !it.claimed => "and you resigned",
            _ => "and you ran out of time",
        },
        _ if rival.resigned => "and you won as the last one playing",
        (Equal, ..) => "and you shared the win",
        (Greater, Greater, Greater) => "and the dice and cards helped you to win",
        (Greater, Greater, Equal) => "and that won you the game",
        (Greater, _, Less) => "and you won in spite of the dice and cards",
        (Greater, _, Greater) => "and the dice and cards won you the game",
        (Greater, _, Equal) => "and you won a game in which luck was even",
        (Less, Less, Less) => "and the dice and cards were against you too",
        (Less, Less, Equal) => "and that cost you the game",
        (Less, _, Greater) => "and you lost although the dice and cards were kind",
        (Less, _, Less) => "and the dice and cards cost you the game",
        (Less, _, Equal) => "and you lost a game in which luck was even",
    };
    format!("{opening}, {ending}.")
}

fn sign(figure: f64, clear: f64) -> Ordering {
    if figure.abs() < clear { Equal } else { figure.total_cmp(&0.0) }
}
