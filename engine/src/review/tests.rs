//! What holds for every review. Most use little effort, which changes only the noise.

use serde_json::{Value, json};

use super::*;
use crate::conformance::vectors;
use crate::{Bot, GameId, NewGame, PlayerId, Seats, Seed, Stream, Timestamp, TitleId, Viewer};

const LITTLE: u32 = 200;

fn player(seat: u8) -> PlayerId {
    PlayerId::from_bytes([seat; 16])
}

struct Logged {
    game: Game,
    events: Vec<Event>,
}

impl Logged {
    fn open(settings: Value) -> Self {
        let (id, new) = (GameId::from_bytes([1; 16]), NewGame::read(settings).unwrap());
        let (seed, at) = (Seed::from_bytes([5; 32]), Timestamp::from_millis(0));
        let (game, events) = Game::create(id, player(0), new, seed, at).unwrap();
        Self { game, events }
    }

    fn started(settings: Value) -> Self {
        let mut log = Self::open(settings);
        for seat in 1..log.game.settings().seats {
            log.record(|game| game.join(player(seat), None, None));
        }
        log
    }

    fn record(&mut self, entry: impl FnOnce(&Game) -> Result<Entry, Refusal>) {
        let at = self.game.updated_at().plus(100_000);
        self.events.extend(self.game.record(at, entry(&self.game).unwrap()).unwrap());
    }

    /// Plays up to `actions` actions, with these bots choosing for the seats.
    fn play(&mut self, bots: &[Bot], actions: usize) {
        let mut rng = Stream::new([6; 32], 0);
        for _ in 0..actions {
            let Some(seat) = self.game.waiting_on().iter().next() else { return };
            let action = bots[seat.index()].choose(self.game.perspective(seat, rng.key()).unwrap());
            let by = if self.game.bot_at(seat).is_some() { By::Bot } else { By::Player };
            self.record(|game| game.act(seat, by, action, None));
        }
    }

    fn review(&self) -> Review {
        Review::with_effort(&self.game, &self.events, LITTLE, |_| {}).unwrap()
    }
}

#[test]
fn a_review_covers_every_event_and_ends_with_the_result() {
    for (title, seats) in TitleId::ALL.iter().flat_map(|title| [(title, 2), (title, 4)]) {
        let mut log = Logged::started(json!({"title": title, "seats": seats}));
        let started = log.game.seq();
        log.play(&[Bot::Greedy, Bot::Random, Bot::Greedy, Bot::Greedy], usize::MAX);
        let mut told = Vec::new();
        let review = Review::with_effort(&log.game, &log.events, LITTLE, |done| told.push(done));
        let review = review.unwrap();
        assert_eq!(review, log.review());
        assert!(told.is_sorted() && told[0] == 0.0 && told.last() == Some(&1.0));

        assert!(review.chances.iter().map(|it| it.seq.0).eq(started.0..=log.game.seq().0));
        for ReviewChances { chances, .. } in &review.chances {
            assert!(chances.len() == seats && chances.iter().all(|it| (0.0..=1.0).contains(it)));
            assert!((chances.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{chances:?}");
        }
        let won = log.game.results().unwrap().iter().map(|result| result.rank == 1);
        assert!(review.chances.last().unwrap().chances.iter().map(|&it| it > 0.0).eq(won));

        assert_eq!(review.decisions.len(), review.chances.len() - 1);
        for it in &review.decisions {
            assert_eq!(it.best == it.played, it.loss == 0.0, "{it:?}");
            assert_eq!(it.best == it.played, it.best_label == it.played_label, "{it:?}");
            assert!(it.verdict == ReviewVerdict::Fine || it.loss > it.noise, "{it:?}");
        }
        assert!(review.seats.iter().map(|it| it.luck).sum::<f64>().abs() < 1e-3);
        assert!(review.turning_points.is_sorted() && review.turning_points.len() <= 5);
        if seats == 2 {
            assert!(review.seats[1].loss > review.seats[0].loss, "{:?}", review.seats);
            assert!(review.seats[0].summary.starts_with("You played better, "));
        }
    }
}

#[test]
fn a_judgement_depends_on_no_secret_and_the_chances_on_no_deck() {
    let mut losses = 0;
    for vector in vectors::all().step_by(3) {
        let (mut game, _) = vector.start();
        let everyone: Seats = Seat::all(game.settings().seats).collect();
        for (moment, step) in vector.steps.iter().enumerate() {
            let (table, seat) = (*game.table().unwrap(), step.seat);
            if moment % 20 == 7 {
                let judge = Judge::new(everyone, moment, LITTLE);
                let played = game.legal_actions(seat).last().unwrap().action;
                let [mut disguised, mut shuffled] = [table; 2];
                let rng = &mut Stream::new([moment as u8; 32], 0);
                disguised.redeal(Viewer::Seat(seat), rng);
                with_title!(&mut shuffled, it => crate::title::Title::redeal(it, Viewer::All, rng));
                let [here, there] = [&table, &disguised].map(|table| {
                    let it = with_title!(table, table => judge.decision(table, seat, played));
                    (it.best, it.loss, it.noise)
                });
                assert_eq!(here, there);
                losses += usize::from(here.1 > 0.0 && disguised != table);
                let chances = |table: &Table| with_title!(table, table => judge.chances(table));
                assert_eq!(chances(&table), chances(&shuffled));
            }
            let action = game.settings().title.read_action(&step.action).unwrap();
            game.record(game.updated_at(), game.act(seat, By::Player, action, None).unwrap())
                .unwrap();
        }
    }
    assert!(losses > 20, "only {losses} losses were compared");
}

#[test]
fn a_resignation_or_a_forfeit_is_not_luck() {
    let settings = json!({"title": "adventure_land", "first_seat": 0,
        "clock": {"turn_seconds": 10, "on_timeout": "forfeit"}});
    type End = fn(&Game) -> Result<Entry, Refusal>;
    let ends: [End; 3] = [
        |game| game.abort_by_operator(),
        |game| game.resign(player(0)),
        |game| game.time_out(Seat::default(), 0),
    ];
    let [aborted, resigned, forfeited] = ends.map(|end| {
        let mut log = Logged::started(settings.clone());
        log.play(&[Bot::Greedy; 2], 4);
        log.record(end);
        log.review()
    });
    assert_eq!(aborted.chances[5].chances, aborted.chances[4].chances);
    assert!(aborted.seats[0].summary.contains("called off"));
    for (review, why) in [(resigned, "you resigned."), (forfeited, "you ran out of time.")] {
        assert_eq!(review.chances[5].chances, [0.0, 1.0]);
        assert_eq!(review.decisions, aborted.decisions);
        assert_eq!(review.seats[0].luck, aborted.seats[0].luck);
        assert!(review.seats[0].summary.ends_with(why), "{}", review.seats[0].summary);
    }
}

#[test]
fn a_seat_that_resigned_has_no_chance_and_nothing_to_lose() {
    let mut log = Logged::started(json!({"title": "dragonwood", "seats": 3}));
    log.record(|game| game.resign(player(0)));
    log.play(&[Bot::Random, Bot::Greedy, Bot::Greedy], usize::MAX);
    let review = log.review();
    assert!(review.chances[1..].iter().all(|it| it.chances[0] == 0.0));
    assert_eq!(review.seats[0].loss, 0.0);
}

#[test]
fn only_the_whole_log_of_a_game_that_is_over_is_reviewed() {
    let mut log = Logged::open(json!({"title": "dragonwood"}));
    let code = |game, events| Review::of(game, events, |_| {}).unwrap_err().reason().code;
    let open = (log.game.clone(), log.events.clone());
    assert_eq!(code(&open.0, &open.1), "game_not_over");
    log.record(|game| game.abort(player(0)));
    assert_eq!(code(&log.game, &open.1), OUT_OF_ORDER.code);
    assert_eq!(log.review(), Review::default());
}
