//! Folding whole stored logs again, to check them or to rebuild what is derived from them.

use fogwood_engine::{Game, GameId};

use crate::error::Result;
use crate::games::{Damage, Flaw, Games, Head, MOST_RACES, too_many_races};

/// The game that a stored log gives, or where the log goes wrong.
pub type Audit = Result<Game, Damage>;

/// Whether the stored head is past the log's last event, rather than that event misnumbered.
fn falls_short(game: &Game, head: &Head) -> bool {
    game.seq() < head.seq && game.hash() != head.hash
}

/// A damaged game stops being served, and one that is whole again is served again.
pub async fn audit(games: &Games, id: GameId) -> Result<Audit> {
    let head = games.head(id).await?;
    let (folded, hash_at_head) = games.fold_whole_log(id, head.seq).await?;
    let damage = match folded {
        Err(damage) => damage,
        Ok(game) if falls_short(&game, &head) => Flaw::Missing.at(game.seq().next()),
        Ok(_) if hash_at_head != Some(head.hash) => Flaw::WrongHead.at(head.seq),
        // Events past the head are fine only if they came with a head of their own.
        Ok(game) if game.seq() > head.seq && games.head(id).await?.seq < game.seq() => {
            Flaw::WrongHead.at(head.seq.next())
        }
        Ok(game) => {
            if head.damaged.is_some() {
                games.rewrite(&game, &head).await?;
            }
            return Ok(Ok(game));
        }
    };
    report(games, id, &head, damage).await
}

/// Writes the game's head, listing and job again from its log, unless that is damaged. It is safe
/// while the game is played.
pub async fn rebuild(games: &Games, id: GameId) -> Result<Audit> {
    for _ in 0..MOST_RACES {
        let head = games.head(id).await?;
        match games.fold_whole_log(id, head.seq).await?.0 {
            Err(damage) => return report(games, id, &head, damage).await,
            // A head that is ahead of an unfinished log is the only sign that its end was lost.
            Ok(game) if falls_short(&game, &head) && !game.status().is_over() => {
                return report(games, id, &head, Flaw::Missing.at(game.seq().next())).await;
            }
            Ok(game) if games.rewrite(&game, &head).await? => return Ok(Ok(game)),
            Ok(_) => {}
        }
    }
    Err(too_many_races())
}

async fn report(games: &Games, id: GameId, head: &Head, damage: Damage) -> Result<Audit> {
    if head.damaged != Some(damage.seq) {
        games.quarantine(id, damage).await?;
    }
    Ok(Err(damage))
}
