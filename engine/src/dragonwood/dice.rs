//! The dice, and the exact odds of reaching a value with them.

use std::iter::zip;
use std::sync::LazyLock;

pub(super) const FACES: [u8; 6] = [1, 2, 2, 3, 3, 4];
pub(super) const MAX_DICE: u8 = 6;

/// One more than six dice can show.
const OUT_OF_REACH: usize = 25;

/// By mushroom, number of dice, and the total that they must show.
type Odds = [[[f64; OUT_OF_REACH + 1]; MAX_DICE as usize + 1]; 2];

static ODDS: LazyLock<Odds> = LazyLock::new(|| {
    let [mut plain, mut with_mushroom] = Odds::default();
    // How many rolls of the dice so far have each total and each lowest face.
    let mut rolls = [[0u32; 5]; OUT_OF_REACH];
    rolls[0][4] = 1;
    for (dice, (plain, with_mushroom)) in zip(&mut plain, &mut with_mushroom).enumerate().skip(1) {
        let mut next = [[0; 5]; OUT_OF_REACH];
        for (total, lowest, ways) in tally(&rolls) {
            for face in FACES.map(usize::from) {
                next[total + face][lowest.min(face)] += ways;
            }
        }
        rolls = next;
        // Every roll is counted once for each face of the mushroom's die, rolled or not.
        let all = f64::from(6u32.pow(dice as u32 + 1));
        for (needed, (plain, with_mushroom)) in zip(plain, with_mushroom).enumerate() {
            let (mut at_once, mut on_reroll) = (0, 0);
            for (total, lowest, ways) in tally(&rolls) {
                for face in FACES.map(usize::from) {
                    if total >= needed {
                        at_once += ways;
                    } else if total - lowest + face >= needed {
                        on_reroll += ways;
                    }
                }
            }
            *plain = f64::from(at_once) / all;
            *with_mushroom = f64::from(at_once + on_reroll) / all;
        }
    }
    [plain, with_mushroom]
});

fn tally(rolls: &[[u32; 5]; OUT_OF_REACH]) -> impl Iterator<Item = (usize, usize, u32)> {
    let cells = rolls.iter().enumerate().flat_map(|(total, by_lowest)| {
        by_lowest.iter().enumerate().map(move |(lowest, &ways)| (total, lowest, ways))
    });
    cells.filter(|&(_, _, ways)| ways > 0)
}

/// The chance that `dice` dice show `needed` or more, when with `mushroom` a miss rolls its
/// lowest die again.
pub(super) fn odds(dice: u8, needed: u8, mushroom: bool) -> f64 {
    ODDS[usize::from(mushroom)][usize::from(dice.min(MAX_DICE))]
        [usize::from(needed).min(OUT_OF_REACH)]
}

#[cfg(test)]
mod tests {
    use super::odds;

    #[test]
    fn odds_are_the_known_fractions() {
        assert_eq!(odds(3, 8, false), 108.0 / 216.0);
        assert_eq!(odds(2, 6, false), 13.0 / 36.0);
        assert_eq!(odds(2, 6, true), 11.0 / 18.0);
        assert_eq!(odds(1, 0, false), 1.0);
        assert_eq!(odds(1, 5, true), 0.0);
        assert_eq!(odds(6, 24, false), 1.0 / 46_656.0);
    }
}
