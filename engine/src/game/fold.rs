//! The fold: what each entry does to a game. It never reads a clock.

use std::sync::Arc;

use super::event::{HashedFields, LOG_FORMAT};
use super::settings::check_seat_count;
use super::{
    Created, Entry, Event, Game, Holder, Joined, NewGame, OnTimeout, Place, Started, Status, Wait,
};
use crate::chance::Key;
use crate::outcome::CommonOutcome;
use crate::record::chain;
use crate::refusal::{INVALID_FIELD, OUT_OF_ORDER};
use crate::seat::PerSeat;
use crate::{
    By, Chance, GameId, Hash, Log, Outcome, PlayerId, Refusal, Seat, Seed, Seq, Table, Timestamp,
    Turn,
};

impl Game {
    /// Creates a game, and seats its host and its bots. `fresh_seed` is used unless the creator
    /// chose a seed.
    ///
    /// # Errors
    ///
    /// The host, the reservations and the bots need more seats than there are.
    pub fn create(
        id: GameId,
        host: PlayerId,
        new: NewGame,
        fresh_seed: Seed,
        at: Timestamp,
    ) -> Result<(Self, Vec<Event>), Refusal> {
        let seed = new.seed.unwrap_or(fresh_seed);
        let created = Created {
            format: LOG_FORMAT,
            id,
            host,
            rules_version: new.rules_version,
            commitment: seed.commitment(),
            seeded: new.seed.is_some(),
            rematch_of: new.rematch_of,
            fork: new.fork,
            rated: new.rated,
            rating_range: new.rating_range,
            tournament: new.tournament,
            settings: new.settings,
        };
        let (mut game, first) = Self::begin(seed, at, Entry::Created(Box::new(created)))?;
        let events = game.record_automatic_entries(first)?;
        Ok((game, events))
    }

    /// Appends a new entry, and then any that follow automatically, such as `started` when the last
    /// seat is taken. If `at` is before the latest event, that event's time is used.
    ///
    /// # Errors
    ///
    /// The rule that the entry breaks. The game is then unchanged.
    pub fn record(&mut self, at: Timestamp, entry: Entry) -> Result<Vec<Event>, Refusal> {
        let event = self.fold(at.max(self.at), entry)?;
        self.record_automatic_entries(event)
    }

    /// Begins to replay a log, from its first entry.
    ///
    /// # Errors
    ///
    /// The entry is not a `created` of a known format and rules version that commits to `seed`.
    pub fn begin(seed: Seed, at: Timestamp, entry: Entry) -> Result<(Self, Event), Refusal> {
        let Entry::Created(created) = &entry else {
            refuse!(OUT_OF_ORDER, "a log begins with `created`");
        };
        let Created { format, rules_version, settings, .. } = &**created;
        if !(1..=LOG_FORMAT).contains(format) {
            refuse!(INVALID_FIELD, about "format", "log format {format} is unknown");
        }
        check_seat_count(settings.title, *rules_version, settings.seats)?;
        if created.commitment != seed.commitment() {
            refuse!(INVALID_FIELD, about "commitment", "the commitment is not to this seed");
        }
        created.check_competition()?;
        if let Some(fork) = &created.fork {
            // Whether it can be dealt does not depend on the key.
            fork.deal(created, &mut Chance::new([0; 32]))?;
        }
        let mut places = PerSeat::<Place>::default();
        for reservation in &settings.reserved {
            places[reservation.seat].holder = Holder::ReservedFor(reservation.player);
        }
        let mut game = Self {
            created: Arc::new(Created::clone(created)),
            created_at: at,
            seed,
            key: Key::new(&seed),
            seq: Seq(0),
            at,
            hash: Hash::default(),
            status: Status::Open,
            places,
            dealt: None,
            end: None,
        };
        let event = game.hash_event(entry, Vec::new(), None);
        Ok((game, event))
    }

    /// Replays the next entry of a log.
    ///
    /// # Errors
    ///
    /// The rule that the entry breaks. The game is then unchanged.
    pub fn fold(&mut self, at: Timestamp, entry: Entry) -> Result<Event, Refusal> {
        self.check_entry(at, &entry)?;
        let turn_before = self.table().map(Table::turn);
        let mut outcomes = Vec::new();
        let log = &mut Log::to(&mut outcomes);
        let seq = self.seq.next();
        let (mut actor, mut odds) = (None, None);
        match &entry {
            Entry::Created(_) => {}
            Entry::Joined(joined) => self.take_seat(joined),
            Entry::Reserved(reserved) => {
                let place = &mut self.places[reserved.seat];
                (place.holder, place.reserved_at) = (Holder::ReservedFor(reserved.player), seq);
            }
            Entry::EntropyAdded(added) => {
                self.key.add(&added.entropy);
                if let Some(seat) = self.seat_of(added.caused_by) {
                    self.places[seat].added_entropy = true;
                }
            }
            Entry::Left(left) => self.places[left.seat].holder = Holder::Nobody,
            Entry::Started(started) => self.set_up(started, log)?,
            Entry::Acted(acted) => {
                if let Some((table, chance)) = &mut self.dealt {
                    // Only a legal action has odds, and they are those of the table before it.
                    let before = *table;
                    table.apply(acted.seat, acted.action, chance, log)?;
                    odds = before.odds(acted.seat, acted.action);
                }
                actor = Some(acted.seat);
                self.places[acted.seat].acted_at = Some(at);
                if acted.by == By::Player {
                    self.places[acted.seat].last_action = Some(seq);
                }
            }
            Entry::TimedOut(timeout) => match timeout.on_timeout {
                OnTimeout::Autoplay => self.places[timeout.seat].autoplay = true,
                OnTimeout::Forfeit => {
                    let place = &mut self.places[timeout.seat];
                    (place.resigned, place.forfeited) = (Some(seq), true);
                }
            },
            Entry::Resigned(resigned) => self.places[resigned.seat].resigned = Some(seq),
            Entry::Aborted(_) => self.status = Status::Aborted,
        }
        (self.seq, self.at) = (seq, at);
        self.finish_if_ended(log);
        self.update_waits(turn_before, actor);
        Ok(self.hash_event(entry, outcomes, odds))
    }

    /// Checks `entry` by making the same request again, and comparing the entry that results.
    fn check_entry(&self, at: Timestamp, entry: &Entry) -> Result<(), Refusal> {
        if at < self.at {
            refuse!(OUT_OF_ORDER, about "at", "{at} is before the previous event, at {}", self.at);
        }
        self.require_not_over()?;
        let expected = match (self.automatic_entry()?, entry) {
            (Some(automatic), _) => automatic,
            (_, Entry::Created(_)) => refuse!(OUT_OF_ORDER, "a game is created once"),
            (_, Entry::Joined(joined)) => match joined.bot {
                Some(bot) => self.seat_bot(joined.caused_by, bot, joined.seat)?,
                None => self.join(joined.caused_by, Some(joined.seat), joined.entropy.clone())?,
            },
            (_, Entry::Reserved(reserved)) => {
                self.reserve(reserved.caused_by, reserved.player, Some(reserved.seat))?
            }
            (_, Entry::EntropyAdded(added)) => {
                self.add_entropy(added.caused_by, added.entropy.clone())?
            }
            (_, Entry::Left(left)) => self.leave(left.caused_by, Some(left.seat))?,
            (_, Entry::Started(started)) => {
                self.start(self.created.host, started.entropy.clone())?
            }
            (_, Entry::Acted(acted)) => self.act(acted.seat, acted.by, acted.action, None)?,
            (_, Entry::TimedOut(timeout)) if at < timeout.deadline => {
                refuse!(OUT_OF_ORDER, about "deadline", "the deadline had not passed at {at}");
            }
            (_, Entry::TimedOut(timeout)) => self.time_out(timeout.seat, timeout.credited_ms)?,
            (_, Entry::Resigned(resigned)) if resigned.claimed => {
                self.claim(resigned.caused_by, resigned.seat, at)?
            }
            (_, Entry::Resigned(resigned)) => self.resign(resigned.caused_by)?,
            (_, Entry::Aborted(aborted)) => match aborted.caused_by {
                Some(host) => self.abort(host)?,
                None if aborted.by_operator => self.abort_by_operator()?,
                None => self.expire()?,
            },
        };
        if expected != *entry {
            refuse!(OUT_OF_ORDER, "the rules call for {}", serde_json::json!(expected));
        }
        Ok(())
    }

    fn record_automatic_entries(&mut self, first: Event) -> Result<Vec<Event>, Refusal> {
        let mut events = vec![first];
        while let Some(entry) = self.automatic_entry()? {
            events.push(self.fold(self.at, entry)?);
        }
        Ok(events)
    }

    fn take_seat(&mut self, joined: &Joined) {
        // A player who takes another seat gives up the one that was reserved for them.
        if let Some(player) = joined.player
            && let Some(reserved) = self.seat_held_by(Holder::ReservedFor(player))
        {
            self.places[reserved].holder = Holder::Nobody;
        }
        self.places[joined.seat].holder =
            joined.bot.map_or(Holder::Player(joined.caused_by), Holder::Bot);
        self.places[joined.seat].added_entropy = joined.entropy.is_some();
        if let Some(entropy) = &joined.entropy {
            self.key.add(entropy);
        }
    }

    fn set_up(&mut self, started: &Started, log: &mut Log) -> Result<(), Refusal> {
        if let Some(entropy) = &started.entropy {
            self.key.add(entropy);
        }
        let mut chance = Chance::new(self.key.finish());
        let table = match &self.created.fork {
            Some(fork) => fork.deal(&self.created, &mut chance)?,
            None => self.settings().deal_version(self.created.rules_version, &mut chance, log),
        };
        self.dealt = Some((table, chance));
        self.status = Status::Playing;
        Ok(())
    }

    fn finish_if_ended(&mut self, log: &mut Log) {
        let Some(table) = self.table_in_play() else { return };
        let Some(ending) =
            table.ending().or_else(|| self.too_few_playing().then_some("resignation"))
        else {
            return;
        };
        let results = table.rank(self.settings().seats, |seat| self.places[seat].resigned);
        log.push(CommonOutcome::GameEnded { ending, results: results.clone() });
        self.end = Some((ending, results));
        self.status = Status::Finished;
    }

    /// Whether resignations have left only one seat, or no person, playing.
    fn too_few_playing(&self) -> bool {
        let mut playing = self.places().filter(|(_, place)| place.resigned.is_none());
        let left = playing.clone().count();
        left < self.settings().seats.into()
            && (left == 1 || playing.all(|(_, place)| place.holder.player().is_none()))
    }

    /// Starts and ends waits. One wait covers all of a seat's decisions in its own turn. In another
    /// seat's turn, each decision gets a new wait.
    fn update_waits(&mut self, turn_before: Option<Turn>, actor: Option<Seat>) {
        let Some(turn) = self.table().map(Table::turn) else { return };
        let (waiting, new_turn) = (self.waiting_on(), turn_before != Some(turn));
        for seat in Seat::all(self.settings().seats) {
            let place = &mut self.places[seat];
            let acted = actor == Some(seat);
            let newly_waited_on = waiting.contains(seat) && place.wait.is_none();
            if acted || newly_waited_on {
                place.decision_opened = self.seq;
            }
            place.autoplay &= !new_turn;
            if !waiting.contains(seat) {
                place.wait = None;
            } else if newly_waited_on || new_turn || (acted && seat != turn.seat) {
                place.wait = Some(Wait { seq: self.seq, since: self.at });
            }
        }
    }

    fn hash_event(&mut self, entry: Entry, outcomes: Vec<Outcome>, odds: Option<f64>) -> Event {
        let (seq, at) = (self.seq, self.at);
        let fields = HashedFields { seq, at, entry: &entry, outcomes: &outcomes };
        self.hash = chain::link(&self.seed, self.hash, &fields);
        Event { seq, at, entry, outcomes, odds, won_by: self.won_by(), hash: self.hash }
    }
}
