//! The dice, and the exact odds of reaching a value with them.

use tinyvec::ArrayVec;

pub(super) const FACES: [u8; 6] = [1, 2, 3, 4, 5, 6];
pub(super) const MAX_DICE: u8 = 3;

/// The faces that a fight's dice show.
pub(super) type Dice = ArrayVec<[u8; MAX_DICE as usize]>;

/// One more than three dice can show.
const OUT_OF_REACH: usize = 19;

/// By number of dice and by total: how many rolls show that total or more.
static ROLLS: [[u8; OUT_OF_REACH + 1]; MAX_DICE as usize + 1] = {
    let mut rolls = [[0; OUT_OF_REACH + 1]; MAX_DICE as usize + 1];
    rolls[0][0] = 1;
    let mut dice = 1;
    while dice < rolls.len() {
        let mut needed = 0;
        while needed <= OUT_OF_REACH {
            let mut face = 1;
            while face <= FACES.len() {
                rolls[dice][needed] += rolls[dice - 1][needed.saturating_sub(face)];
                face += 1;
            }
            needed += 1;
        }
        dice += 1;
    }
    rolls
};

/// The chance that `dice` dice show `needed` or more.
pub(super) fn odds(dice: u8, needed: u8) -> f64 {
    let rolls = &ROLLS[usize::from(dice.min(MAX_DICE))];
    f64::from(rolls[usize::from(needed).min(OUT_OF_REACH)]) / f64::from(rolls[0])
}

#[cfg(test)]
mod tests {
    use super::odds;

    #[test]
    fn odds_are_the_known_fractions() {
        assert_eq!(odds(0, 1), 0.0);
        assert_eq!(odds(1, 0), 1.0);
        assert_eq!(odds(1, 5), 2.0 / 6.0);
        assert_eq!(odds(2, 7), 21.0 / 36.0);
        assert_eq!(odds(3, 11), 0.5);
        assert_eq!(odds(3, 18), 1.0 / 216.0);
        assert_eq!(odds(3, 200), 0.0);
    }
}
