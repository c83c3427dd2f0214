//! Untrusted text, made safe for a terminal.

use std::fmt::Write;

/// `text` with each character that could drive a terminal, break a line or reorder one written as
/// `\u001b` is. That is JSON's own escape, so a line of JSON keeps its meaning.
pub(super) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let unseen = matches!(
            character,
            '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
                | '\u{2060}'..='\u{206f}' | '\u{feff}'
        );
        if character.is_control() || unseen {
            let _ = write!(safe, "\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    safe
}
