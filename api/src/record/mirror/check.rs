//! Holds one game to all that the server has signed of it.
//!
//! A finding is saved before the game's record moves on, so a check that is cut short is made again.

use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use fogwood_engine::{Check, Documents, Failure, GameId, Receipt, Timestamp, Trust};

use super::server::{Listed, Problem};
use super::store::{Evidence, Finding, Kind, Known, json_line};
use super::{Mirror, Notice};

/// How far the server's clock may be ahead of this machine's.
const CLOCK_SKEW_MS: i64 = 5 * 60 * 1000;

impl Mirror<'_> {
    /// An error means that the game could not be checked, and is no finding.
    pub(super) async fn check(&mut self, id: GameId, listed: Option<Listed>) -> Result<()> {
        let mut known = self.store.known(id)?;
        let was_owed = known.is_owed_to(self.player);
        let Err(error) = self.examine(id, listed, &mut known).await else { return Ok(()) };
        let (kind, detail) = match error.downcast_ref::<Problem>().map(|it| it.code.as_str()) {
            Some("not_found") if was_owed => {
                (Kind::Vanished, "the game has vanished: the server says that there is none")
            }
            Some("log_damaged") => {
                (Kind::Damaged, "the server says that its log was changed, or has lost events")
            }
            _ => return Err(error),
        };
        let signed = known.head.map(|it| format!(", though it signed event {}", it.seq));
        self.report(id, kind, format!("{detail}{}", signed.unwrap_or_default()), Vec::new())
    }

    async fn examine(
        &mut self,
        id: GameId,
        listed: Option<Listed>,
        known: &mut Known,
    ) -> Result<()> {
        let game = match listed {
            Some(game) => game,
            None => {
                let game = self.server.game(id).await?;
                self.warn(format!("game {id} is still served, but is missing from the list"));
                game
            }
        };
        let before = known.clone();
        known.note_shown(&game, self.player);
        if game.mark.status.is_over() && !self.store.has_export(id) {
            self.check_export(id, known).await?;
        } else {
            self.check_receipt(id, known).await?;
        }
        known.mark = Some(game.mark);
        if *known == before { Ok(()) } else { self.store.save_known(id, known) }
    }

    async fn check_receipt(&mut self, id: GameId, known: &mut Known) -> Result<()> {
        let new = self.server.receipt(id).await?;
        if new.id != id || !new.is_authentic() {
            let detail =
                "its receipt does not verify: the signature is bad, or is for another game";
            let evidence = vec![("new-receipt.json", json_line(&new)?)];
            return self.report(id, Kind::Unverified, detail.into(), evidence);
        }
        self.note_key(new.key, "a receipt is signed by")?;
        let is_same = |old: Receipt| (old.seq, old.hash) == (new.seq, new.hash);
        if known.head.is_some_and(is_same) && known.mark.is_some() {
            return Ok(());
        }
        // Keep it first: it is evidence even if the server refuses to be asked more.
        if !self.store.has_export(id) {
            self.tally.new_receipts += usize::from(self.store.add_receipt(&new)?);
        }
        match known.head {
            Some(old) if is_same(old) => {}
            Some(old) => self.compare(old, new).await?,
            None => {
                known.head = Some(new);
                self.store.save_known(id, known)?;
            }
        }
        // Times never go back within a log, so the last event has the latest.
        let last = self.server.event(id, new.seq).await?;
        let evidence = vec![("new-receipt.json", json_line(&new)?), ("event.json", last.json)];
        if last.hash != new.hash {
            let detail = rewritten(&new, format!("now gives it the hash {}", last.hash));
            self.report(id, Kind::Rewritten, detail, evidence)?;
        } else if let Some(detail) = in_the_future(last.at) {
            self.report(id, Kind::Future, detail, evidence)?;
        }
        known.head = Some(new);
        Ok(())
    }

    /// Reports a rewrite, unless the server says that the log of `new` extends that of `old`.
    async fn compare(&mut self, old: Receipt, new: Receipt) -> Result<()> {
        let id = old.id;
        let mut evidence = vec![("new-receipt.json", json_line(&new)?)];
        let now = if self.store.has_export(id) {
            evidence.extend(self.server.export(id).await.map(|it| ("new-export.json", it)));
            format!("though that ended the game, now signs event {} as {}", new.seq, new.hash)
        } else if new.seq < old.seq {
            format!("now signs a log that ends at event {}", new.seq)
        } else if new.seq == old.seq {
            format!("now signs it as {}", new.hash)
        } else {
            let event = self.server.event(id, old.seq).await?;
            if event.hash == old.hash {
                return Ok(());
            }
            // Two signatures on one event prove the rewrite to anyone.
            if let Ok(second) = self.server.receipt_at(id, old.seq).await {
                evidence.push(("second-receipt.json", json_line(&second)?));
            }
            evidence.push(("event.json", event.json));
            format!("now gives it the hash {}", event.hash)
        };
        self.report(id, Kind::Rewritten, rewritten(&old, now), evidence)
    }

    async fn check_export(&mut self, id: GameId, known: &mut Known) -> Result<()> {
        let export = self.server.export(id).await?;
        let mut trust = Trust::default();
        trust.receipts = self.store.receipts(id)?;
        trust.receipts.extend(known.head);
        let mut documents = Documents::new(&*export);
        let document = documents.next().context("its export is empty")?;
        let checked = document.verify(&trust).context("its export cannot be read")?;
        ensure!(documents.next().is_none(), "more follows its export");

        let evidence = || vec![("new-export.json", export.clone())];
        let fault = checked.failures.iter().find(|it| it.check != Check::History).map(describe);
        let other_game = (checked.id != id).then(|| format!("it is that of game {}", checked.id));
        if let Some(fault) = other_game.or(fault) {
            let detail = format!("its export does not verify: {fault}");
            return self.report(id, Kind::Unverified, detail, evidence());
        }
        let receipt = document.receipt()?;
        self.note_key(receipt.key, "an export is signed by")?;
        if let Some(detail) = checked.events.last().and_then(|last| in_the_future(last.at)) {
            self.report(id, Kind::Future, detail, evidence())?;
        }
        if let Some(lost) = trust.receipts.iter().find(|it| !checked.contained.contains(it)) {
            let detail = rewritten(lost, "has signed an export without that event".into());
            return self.report(id, Kind::Rewritten, detail, evidence());
        }
        known.head = Some(receipt);
        self.store.save_known(id, known)?;
        self.store.save_export(id, &export)?;
        self.tally.new_exports += 1;
        Ok(())
    }

    /// Saves a finding with `evidence` and with all that was kept of the game.
    fn report(&self, id: GameId, kind: Kind, detail: String, mut evidence: Evidence) -> Result<()> {
        evidence.extend(self.store.kept(id)?);
        let finding = Finding { id, kind, found_at: now(), detail, evidence: Vec::new() };
        if let Some(new) = self.store.save_finding(&finding, &evidence)? {
            (self.tell)(Notice::Found(new));
        }
        Ok(())
    }
}

fn rewritten(Receipt { seq, hash, .. }: &Receipt, now: String) -> String {
    format!("history was rewritten: the server signed event {seq} as {hash}, and {now}")
}

fn describe(Failure { detail, path, expected, found, .. }: &Failure) -> String {
    format!("{detail}: at {}, expected {expected}, found {found}", path.as_deref().unwrap_or("."))
}

fn in_the_future(at: Timestamp) -> Option<String> {
    let now = now();
    (at > now.plus(CLOCK_SKEW_MS))
        .then(|| format!("its last event has a time in the future: {at}, at {now} on this machine"))
}

fn now() -> Timestamp {
    let since = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    Timestamp::from_millis(since.as_millis() as i64)
}
