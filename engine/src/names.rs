//! Players' names in narration and in the drawn table.

use std::collections::BTreeMap;
use std::ops::Index;

use unicode_bidi::{BidiClass, bidi_class};
use unicode_normalization::UnicodeNormalization;

use crate::seat::PerSeat;
use crate::{PlayerId, Seat};

/// Longer than any name that a server accepts. An export can hold names of any length.
const MAX_CHARS: usize = 100;
/// More combining marks than any script puts on one letter. A taller stack covers other lines.
const MAX_MARKS: usize = 6;

const FIRST_STRONG_ISOLATE: char = '\u{2068}';
const POP_DIRECTIONAL_ISOLATE: char = '\u{2069}';

/// What to call each seat in prose.
///
/// No name can disturb the text around it: line breaks and control characters become spaces,
/// bidirectional controls are dropped, and right-to-left text is isolated. Markup is not escaped.
/// Seats whose names look the same are told apart by number, as in `Ada (seat 0)`.
#[derive(Clone, Debug)]
pub struct Names {
    plain: PerSeat<String>,
    /// The same, with the seat's number where two would otherwise look alike.
    distinct: PerSeat<String>,
    players: BTreeMap<PlayerId, String>,
}

impl Names {
    /// Names each seat by `name`, or by its number where that gives none or a blank one.
    pub fn new(mut name: impl FnMut(Seat) -> Option<String>) -> Self {
        let plain = PerSeat::from_fn(|seat| {
            name(seat).and_then(|name| displayable(&name)).unwrap_or_else(|| format!("Seat {seat}"))
        });
        let numbered = |seat| format!("{} (seat {seat})", plain[seat]);
        let mut distinct = PerSeat::from_fn(|seat| {
            if has_namesake(&plain, seat) { numbered(seat) } else { plain[seat].clone() }
        });
        // A third player can be named "Ada (seat 0)".
        if Seat::all(Seat::MOST).any(|seat| has_namesake(&distinct, seat)) {
            distinct = PerSeat::from_fn(numbered);
        }
        Self { plain, distinct, players: BTreeMap::new() }
    }

    /// Adds names for the sentences about taking and leaving seats. Those go by player, since a
    /// seat can change hands before the start. Anyone who is left out is called "a player".
    #[must_use]
    pub fn with_players(
        mut self,
        players: impl IntoIterator<Item = (PlayerId, impl AsRef<str>)>,
    ) -> Self {
        let named = players.into_iter().map(|(id, name)| Some((id, displayable(name.as_ref())?)));
        self.players.extend(named.flatten());
        self
    }

    /// Whether `name` shows as nothing, such as one of only spaces, U+200B or U+3164.
    pub fn is_blank(name: &str) -> bool {
        name.chars().all(|c| c.is_whitespace() || is_invisible(c) || is_mark(c))
    }

    /// `name` made safe to put in a sentence, unless it shows as nothing. Markup is not escaped.
    pub fn displayable(name: &str) -> Option<String> {
        displayable(name)
    }

    /// A seat's name for a line that gives its number anyway.
    pub(crate) fn without_number(&self, seat: Seat) -> &str {
        &self.plain[seat]
    }

    pub(crate) fn player(&self, player: PlayerId) -> Option<&str> {
        self.players.get(&player).map(String::as_str)
    }
}

impl Index<Seat> for Names {
    type Output = str;

    fn index(&self, seat: Seat) -> &str {
        &self.distinct[seat]
    }
}

fn has_namesake(names: &PerSeat<String>, seat: Seat) -> bool {
    let own = appearance(&names[seat]);
    Seat::all(Seat::MOST).any(|other| other != seat && appearance(&names[other]) == own)
}

/// Equal for two names that differ only in spacing, invisible characters or Unicode encoding.
fn appearance(name: &str) -> String {
    name.chars().filter(|&c| !c.is_whitespace() && !is_invisible(c)).nfkc().collect()
}

/// `name` made safe to put in a sentence, unless it shows as nothing.
fn displayable(name: &str) -> Option<String> {
    let mut text = String::new();
    // A mark at the start would combine with the character before the name.
    let mut marks = MAX_MARKS;
    for c in name.chars().filter(|&c| !is_bidi_control(c)).take(MAX_CHARS) {
        if is_mark(c) {
            marks += 1;
            text.extend((marks <= MAX_MARKS).then_some(c));
        } else if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') {
            text.push(' ');
        } else {
            marks = if c.is_whitespace() || is_invisible(c) { marks } else { 0 };
            text.push(c);
        }
    }
    let text = text.trim();
    let right_to_left = |c| matches!(bidi_class(c), BidiClass::R | BidiClass::AL | BidiClass::AN);
    if Names::is_blank(text) {
        None
    } else if text.chars().any(right_to_left) {
        Some(format!("{FIRST_STRONG_ISOLATE}{text}{POP_DIRECTIONAL_ISOLATE}"))
    } else {
        Some(text.to_owned())
    }
}

fn is_bidi_control(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn is_mark(c: char) -> bool {
    bidi_class(c) == BidiClass::NSM
}

/// Control and formatting characters, and the few others that have no glyph.
fn is_invisible(c: char) -> bool {
    let hangul_filler = matches!(c, '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}');
    let selector = matches!(c, '\u{34f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    let other = matches!(c, '\u{2800}' | '\u{fff9}'..='\u{fffb}');
    let formatting = c.is_control() || is_bidi_control(c) || bidi_class(c) == BidiClass::BN;
    formatting || hangul_filler || selector || other
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown<const N: usize>(given: [&str; N]) -> Vec<String> {
        let names = Names::new(|seat| given.get(seat.index()).map(|&name| name.to_owned()));
        Seat::all(N as u8).map(|seat| names[seat].to_owned()).collect()
    }

    #[test]
    fn names_in_any_script_and_emoji_are_kept() {
        for name in ["Bén 🐉", "龍の森", "👩‍👩‍👧", "❤️", "नमस्ते", "Vie\u{323}\u{302}t"]
        {
            assert_eq!(shown([name]), [name]);
        }
    }

    #[test]
    fn names_that_look_the_same_get_their_seat_numbers() {
        assert_eq!(shown(["Ada", "Ben", "Ada"]), ["Ada (seat 0)", "Ben", "Ada (seat 2)"]);
        assert_eq!(shown(["Ada", "A\u{200b}da"])[0], "Ada (seat 0)");
        assert_eq!(shown(["Bén", "Be\u{301}n"])[0], "Bén (seat 0)");
        assert_eq!(shown(["Bén", "Ben"]), ["Bén", "Ben"]);
        assert_eq!(shown(["Ada", "Ada", "Ada (seat 0)"])[2], "Ada (seat 0) (seat 2)");
    }

    #[test]
    fn a_blank_name_is_replaced_by_the_seat_number() {
        for name in ["", " ", "\u{3164}", "\u{200b}\u{2800} \u{fe0f}", "\u{202e}", "\u{301}"] {
            assert!(Names::is_blank(name), "{name:?}");
            assert_eq!(shown([name]), ["Seat 0"]);
        }
    }

    #[test]
    fn a_name_cannot_reorder_break_or_cover_the_text_around_it() {
        assert_eq!(shown(["\u{202e}Ada\u{2066}\u{200f}"]), ["Ada"]);
        assert_eq!(shown(["A\nd\u{2028}a\u{1b}"]), ["A d a"]);
        assert_eq!(shown(["\u{2069}שרה"]), ["\u{2068}שרה\u{2069}"]);
        let stack = |marks| format!("A{}", "\u{301}".repeat(marks));
        assert_eq!(shown([&format!("\u{301}{}", stack(40))]), [stack(MAX_MARKS)]);
        assert_eq!(shown([&"a".repeat(10_000)])[0].len(), MAX_CHARS);
    }
}
