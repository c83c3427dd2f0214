//! A game's invite, which lets guests into a private game while it is open.

use fogwood_engine::{Entry, Event, LeaveReason, PlayerId, Seq};
use sha2::{Digest, Sha256};

use super::side_state::RenewedInvite;
use super::{LoadedGame, PendingAppend};
use crate::error::Result;
use crate::random::random;

pub fn new_invite() -> String {
    hex::encode(random::<16>())
}

/// Comparing digests takes the same time however much of an invite is right.
pub fn is_same_invite(one: &str, other: &str) -> bool {
    Sha256::digest(one) == Sha256::digest(other)
}

impl LoadedGame {
    pub fn invite(&self) -> &str {
        self.side.invite().map_or(&self.first_invite, |renewed| &renewed.text)
    }

    /// Whether `invite` is the game's, and the host has not removed `player` since it was made.
    pub(super) fn admits(&self, player: Option<PlayerId>, invite: &str) -> bool {
        let made = self.side.invite().map_or(Seq(0), |renewed| renewed.seq);
        let removed = self.removals.0.iter().any(|&(it, seq)| Some(it) == player && seq > made);
        is_same_invite(invite, self.invite()) && !removed
    }
}

impl PendingAppend {
    pub fn renew_invite(&mut self, host: PlayerId) -> Result<()> {
        self.game().require_host(host, "renew the invite")?;
        self.game().require_open()?;
        let renewed = RenewedInvite { text: new_invite(), seq: self.game().seq() };
        self.after.side.set_invite(renewed);
        Ok(())
    }
}

/// The players whom the host of an open game has removed and not asked back, each with that event.
#[derive(Clone, Default)]
pub(super) struct Removals(Vec<(PlayerId, Seq)>);

impl Removals {
    pub fn note(&mut self, event: &Event) {
        match &event.entry {
            Entry::Left(left) if left.reason == LeaveReason::Removed => {
                self.0.extend(left.player.map(|player| (player, event.seq)));
            }
            Entry::Reserved(reserved) => self.0.retain(|&(player, _)| player != reserved.player),
            Entry::Started(_) => self.0 = Vec::new(),
            _ => {}
        }
    }
}
