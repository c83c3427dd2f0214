//! Small helpers for writing sentences.

use std::fmt::Display;

/// "a, b and c", or "nothing".
pub(crate) fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.as_slice() {
        [] => "nothing".to_owned(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} and {last}", rest.join(", ")),
    }
}

/// "1 card" or "3 cards".
pub(crate) fn count(number: impl Into<i64>, noun: &str) -> String {
    match number.into() {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

/// `text` after `heading`, broken at commas so that no line is wider than 80 columns.
pub(crate) fn row(heading: &str, text: &str) -> String {
    let mut lines = vec![heading.to_owned()];
    for item in text.split_inclusive(", ") {
        match lines.last_mut().filter(|line| line.len() + item.len() <= 80) {
            Some(line) => line.push_str(item),
            None => lines.push(format!("{:1$}{item}", "", heading.len())),
        }
    }
    Vec::from_iter(lines.iter().map(|line| line.trim_end())).join("\n")
}
