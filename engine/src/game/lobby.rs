//! Before the start: filling and freeing seats, starting, aborting, and rematches.

use super::{
    AbortReason, Aborted, EntropyAdded, Entry, Game, Holder, Joined, LeaveReason, Left, NewGame,
    Reservation, Reserved, Settings, Started, Status,
};
use crate::refusal::*;
use crate::{Bot, PlayerId, Seat};

/// The most characters in one entropy string. Stored events are held to it too, so it never shrinks.
const MAX_ENTROPY_CHARS: usize = 1024;

impl Game {
    /// Seats `player`: at `seat`, or else at their reserved seat or the lowest free one.
    ///
    /// # Errors
    ///
    /// The game is not open, the player has a seat, or the seat is taken or reserved.
    pub fn join(
        &self,
        player: PlayerId,
        seat: Option<Seat>,
        entropy: Option<String>,
    ) -> Result<Entry, Refusal> {
        check_entropy(entropy.as_deref())?;
        if let Some(seat) = self.seat_of(player).filter(|_| !self.status.is_over()) {
            refuse!(ALREADY_JOINED, "you already have seat {seat}");
        }
        let seat = seat.or_else(|| self.seat_held_by(Holder::ReservedFor(player)));
        let seat = self.free_seat(seat, Some(player))?;
        Ok(Entry::Joined(Joined {
            seat,
            player: Some(player),
            bot: None,
            caused_by: player,
            entropy,
        }))
    }

    /// Adds `entropy` to the key, for a player who was seated without any, as a host is. The game is
    /// then exported as `fogwood-game/2`.
    ///
    /// # Errors
    ///
    /// The game is not open, or the player has no seat or has added some already.
    pub fn add_entropy(&self, player: PlayerId, entropy: String) -> Result<Entry, Refusal> {
        check_entropy(Some(&entropy))?;
        let seat = self.require_seat(player)?;
        self.require_open()?;
        if self.places[seat].added_entropy {
            refuse!(ENTROPY_ALREADY_ADDED, "you have added entropy to this game already");
        }
        Ok(Entry::EntropyAdded(EntropyAdded { caused_by: player, entropy }))
    }

    /// Seats `bots` for the host, in order, at the last free seats. By default `greedy` takes them all.
    ///
    /// # Errors
    ///
    /// `host` is not the host, the game is not open, or too few seats are free.
    pub fn seat_bots(&self, host: PlayerId, bots: Option<&[Bot]>) -> Result<Vec<Entry>, Refusal> {
        self.require_host(host, "add bots")?;
        self.require_not_over()?;
        let free = self.places().filter(|(_, place)| place.holder == Holder::Nobody);
        let free: Vec<_> = free.map(|(seat, _)| seat).collect();
        let all_greedy = vec![Bot::Greedy; free.len().max(1)];
        let bots = bots.unwrap_or(&all_greedy);
        if bots.is_empty() {
            refuse!(INVALID_FIELD, about "bots", "`bots` must list at least one bot");
        }
        let Some(spare) = free.len().checked_sub(bots.len()) else {
            refuse!(GAME_FULL, "there are more bots than free seats");
        };
        bots.iter()
            .zip(&free[spare..])
            .map(|(&bot, &seat)| self.seat_bot(host, bot, seat))
            .collect()
    }

    /// Seats the one bot of `bots` for the host, at `seat`. By default it is `greedy`.
    ///
    /// # Errors
    ///
    /// `bots` is not one bot, `host` is not the host, the game is not open, or the seat is not free.
    pub fn seat_bot_at(
        &self,
        host: PlayerId,
        bots: Option<&[Bot]>,
        seat: Seat,
    ) -> Result<Entry, Refusal> {
        let &[bot] = bots.unwrap_or(&[Bot::Greedy]) else {
            refuse!(INVALID_FIELD, about "bots", "with `seat`, `bots` must list exactly one bot");
        };
        self.seat_bot(host, bot, seat)
    }

    pub(super) fn seat_bot(&self, host: PlayerId, bot: Bot, seat: Seat) -> Result<Entry, Refusal> {
        self.require_host(host, "add bots")?;
        let seat = self.free_seat(Some(seat), None)?;
        Ok(Entry::Joined(Joined {
            seat,
            player: None,
            bot: Some(bot),
            caused_by: host,
            entropy: None,
        }))
    }

    /// Reserves `seat`, or else the lowest free one, for `player`. The game is then exported as
    /// `fogwood-game/2`.
    ///
    /// # Errors
    ///
    /// `host` is not the host, the game is not open, the player has a seat or a reservation, or the
    /// seat is not free.
    pub fn reserve(
        &self,
        host: PlayerId,
        player: PlayerId,
        seat: Option<Seat>,
    ) -> Result<Entry, Refusal> {
        self.require_host(host, "reserve a seat")?;
        self.require_open()?;
        if let Some((seat, _)) = self.places().find(|(_, it)| it.holder.player() == Some(player)) {
            refuse!(ALREADY_JOINED, about "player", "that player already has seat {seat}, or its reservation");
        }
        let seat = self.free_seat(seat, None)?;
        Ok(Entry::Reserved(Reserved { seat, player, caused_by: host }))
    }

    /// Frees the seat or the reservation of `caller`, or for the host any `seat`.
    ///
    /// # Errors
    ///
    /// The game is not open, the seat is free already, or it is not the caller's to free.
    pub fn leave(&self, caller: PlayerId, seat: Option<Seat>) -> Result<Entry, Refusal> {
        self.require_open()?;
        let own = self.places().find(|(_, place)| place.holder.player() == Some(caller));
        let Some(seat) = seat.or(own.map(|(seat, _)| seat)) else {
            refuse!(NOT_SEATED, "you have no seat or reservation in this game");
        };
        self.settings().check_seat("seat", seat)?;
        let holder = self.places[seat].holder;
        let reason = if holder == Holder::ReservedFor(caller) {
            LeaveReason::Declined
        } else if holder == Holder::Player(caller) {
            if caller == self.created.host && self.settings().host_plays {
                refuse!(HOST_CANNOT_LEAVE, "you are the host; abort the game instead");
            }
            LeaveReason::Left
        } else {
            self.require_host(caller, "free another's seat")?;
            if holder == Holder::Nobody {
                refuse!(SEAT_EMPTY, "seat {seat} is free already");
            }
            LeaveReason::Removed
        };
        Ok(Entry::Left(Left { seat, player: holder.player(), reason, caused_by: caller }))
    }

    /// Starts the game for its host.
    ///
    /// # Errors
    ///
    /// `host` is not the host, the game is not open, or a seat is empty.
    pub fn start(&self, host: PlayerId, entropy: Option<String>) -> Result<Entry, Refusal> {
        check_entropy(entropy.as_deref())?;
        self.require_host(host, "start the game")?;
        self.require_open()?;
        if let Some(seat) = self.empty_seat() {
            refuse!(GAME_NOT_FULL, "seat {seat} is still empty");
        }
        Ok(Entry::Started(Started { caused_by: Some(host), entropy }))
    }

    /// Calls the game off for its host.
    ///
    /// # Errors
    ///
    /// `host` is not the host, the game is over, or it has started and is rated or the host's own.
    /// The host of a tournament can call off their own game with the rest.
    pub fn abort(&self, host: PlayerId) -> Result<Entry, Refusal> {
        self.require_host(host, "abort the game")?;
        self.require_not_over()?;
        let in_play = self.status == Status::Playing;
        if in_play && self.created.rated {
            refuse!(GAME_RATED, "a rated game is in play, so only the operator can abort it");
        }
        if in_play && self.seat_of(host).is_some() && self.created.tournament.is_none() {
            refuse!(NOT_ORGANISER, "the game has started and you play in it; resign instead");
        }
        let (reason, caused_by) = (AbortReason::Host, Some(host));
        Ok(Entry::Aborted(Aborted { reason, caused_by, by_operator: false }))
    }

    /// Aborts a game that has been open for too long. The server decides how long that is.
    ///
    /// # Errors
    ///
    /// The game is not open.
    pub fn expire(&self) -> Result<Entry, Refusal> {
        self.require_open()?;
        let reason = AbortReason::Expired;
        Ok(Entry::Aborted(Aborted { reason, caused_by: None, by_operator: false }))
    }

    /// Calls the game off for the server's operator, whether it is open or in play. The game is then
    /// exported as `fogwood-game/2`.
    ///
    /// # Errors
    ///
    /// The game is over.
    pub fn abort_by_operator(&self) -> Result<Entry, Refusal> {
        self.require_not_over()?;
        // `AbortReason` gets no new value, since generated clients would refuse it.
        let reason = AbortReason::Expired;
        Ok(Entry::Aborted(Aborted { reason, caused_by: None, by_operator: true }))
    }

    /// The game to play next, with the same seats reserved for the same players, and its host.
    ///
    /// An organiser stays the host, but for a tournament's. Otherwise `asker` hosts, so that nobody is
    /// seated unasked. It is rated if this game was, and like any new game gets the newest rules version.
    ///
    /// # Errors
    ///
    /// `asker` had no part in this game, it is not over, or a new game cannot have its settings.
    pub fn rematch(&self, asker: PlayerId) -> Result<(NewGame, PlayerId), Refusal> {
        if !self.involves(asker) {
            refuse!(NOT_SEATED, "only the host and the players can ask for a rematch");
        }
        self.require_over()?;
        let reserved = self.places().filter_map(|(seat, place)| {
            place.holder.player().map(|player| Reservation { seat, player })
        });
        let bots = self.places().filter_map(|(_, place)| match place.holder {
            Holder::Bot(bot) => Some(bot),
            _ => None,
        });
        let mut settings = Settings {
            reserved: reserved.collect(),
            bots: bots.collect(),
            ..self.settings().clone()
        };
        if self.created.tournament.is_some() {
            (settings.first_seat, settings.host_plays) = (None, self.seat_of(asker).is_some());
        }
        let host = if settings.host_plays { asker } else { self.created.host };
        let mut request = serde_json::json!(settings);
        request["rated"] = self.created.rated.into();
        Ok((NewGame { rematch_of: Some(self.id()), ..NewGame::read(request)? }, host))
    }

    /// The next entry that the settings require without a request: seating a tournament's players,
    /// the host and the bots, and starting a full game.
    pub(super) fn automatic_entry(&self) -> Result<Option<Entry>, Refusal> {
        if self.status != Status::Open {
            return Ok(None);
        }
        let (host, settings) = (self.created.host, self.settings());
        if self.created.tournament.is_some()
            && let Some(&Reservation { seat, player }) = settings.reserved.get(self.seq.0 as usize)
        {
            return self.join(player, Some(seat), None).map(Some);
        }
        let Some(bots_seated) = (self.seq.0 as usize).checked_sub(settings.host_plays.into())
        else {
            let reserved = self.seat_held_by(Holder::ReservedFor(host));
            return self.join(host, Some(reserved.unwrap_or_default()), None).map(Some).or_else(|_| {
                refuse!(INVALID_FIELD, about "reserved", "`reserved`: seat 0 is the host's, unless `host_plays` is false")
            });
        };
        if let Some(bots @ [_, ..]) = settings.bots.get(bots_seated..) {
            let Ok(entries) = self.seat_bots(host, Some(bots)) else {
                refuse!(INVALID_FIELD, about "bots", "`bots` has more bots than there are free seats");
            };
            return Ok(entries.into_iter().next());
        }
        let starts = settings.auto_start && self.empty_seat().is_none();
        Ok(starts.then_some(Entry::Started(Started { caused_by: None, entropy: None })))
    }

    fn free_seat(&self, wanted: Option<Seat>, player: Option<PlayerId>) -> Result<Seat, Refusal> {
        self.require_not_over()?;
        let Some(seat) = wanted.or_else(|| self.seat_held_by(Holder::Nobody)) else {
            refuse!(GAME_FULL, "every seat is taken or reserved");
        };
        self.settings().check_seat("seat", seat)?;
        match self.places[seat].holder {
            Holder::Nobody => Ok(seat),
            Holder::ReservedFor(guest) if Some(guest) == player => Ok(seat),
            Holder::ReservedFor(_) => {
                refuse!(SEAT_RESERVED, "seat {seat} is reserved for another player")
            }
            _ if self.empty_seat().is_none() => refuse!(GAME_FULL, "every seat is taken"),
            _ => refuse!(SEAT_TAKEN, "seat {seat} is taken"),
        }
    }

    fn empty_seat(&self) -> Option<Seat> {
        let empty = |holder| matches!(holder, Holder::Nobody | Holder::ReservedFor(_));
        self.places().find(|(_, place)| empty(place.holder)).map(|(seat, _)| seat)
    }

    /// Checks that `player` is the host, who alone can do `what`.
    ///
    /// # Errors
    ///
    /// They are not.
    pub fn require_host(&self, player: PlayerId, what: &str) -> Result<(), Refusal> {
        if player != self.created.host {
            refuse!(NOT_HOST, "only the host can {what}");
        }
        Ok(())
    }

    /// Checks that the game is open.
    ///
    /// # Errors
    ///
    /// It has started, or is over.
    pub fn require_open(&self) -> Result<(), Refusal> {
        self.require_not_over()?;
        if self.status != Status::Open {
            refuse!(ALREADY_STARTED, "the game has started");
        }
        Ok(())
    }

    pub(super) fn require_not_over(&self) -> Result<(), Refusal> {
        match self.status {
            Status::Finished => refuse!(GAME_OVER, "the game has finished"),
            Status::Aborted => refuse!(GAME_OVER, "the game was aborted"),
            Status::Open | Status::Playing => Ok(()),
        }
    }
}

fn check_entropy(entropy: Option<&str>) -> Result<(), Refusal> {
    if entropy.is_some_and(|entropy| entropy.chars().count() > MAX_ENTROPY_CHARS) {
        refuse!(INVALID_FIELD, about "entropy", "`entropy` has at most {MAX_ENTROPY_CHARS} characters");
    }
    Ok(())
}
