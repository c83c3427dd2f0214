//! The list that `--bots` takes.

use std::ffi::OsStr;
use std::fmt;

use clap::builder::{PossibleValue, TypedValueParser};
use fogwood_engine::Bot;

const EXEC: &str = "exec:";

/// One of the bots listed.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Entrant {
    BuiltIn(Bot),
    /// A shell command.
    Program(String),
}

impl fmt::Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn(bot) => write!(f, "{bot}"),
            Self::Program(command) => write!(f, "{EXEC}{command}"),
        }
    }
}

/// Reads a list for clap, and tells it what to offer in help and completions.
#[derive(Clone)]
pub(super) struct ListParser;

impl TypedValueParser for ListParser {
    type Value = Vec<Entrant>;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        list: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        read_list.parse_ref(command, argument, list)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(choices().map(PossibleValue::new)))
    }
}

fn choices() -> impl Iterator<Item = &'static str> {
    Bot::ALL.iter().map(|bot| bot.as_str()).chain(["exec:COMMAND"])
}

fn built_in(name: &str) -> Option<Bot> {
    Bot::ALL.iter().copied().find(|bot| bot.as_str() == name.trim())
}

/// A command keeps its commas, except one that is outside quotes and is followed by another bot.
fn read_list(list: &str) -> Result<Vec<Entrant>, String> {
    let mut entrants = Vec::new();
    for part in split_outside_quotes(list)? {
        if let Some(bot) = built_in(part) {
            entrants.push(Entrant::BuiltIn(bot));
        } else if let Some(command) = part.trim_start().strip_prefix(EXEC) {
            if command.trim().is_empty() {
                return Err("`exec:` needs a command, as in `exec:python3 bot.py`".to_owned());
            }
            entrants.push(Entrant::Program(command.to_owned()));
        } else if let Some(Entrant::Program(command)) = entrants.last_mut() {
            command.extend([",", part]);
        } else {
            return Err(format!("each bot is one of {}", choices().collect::<Vec<_>>().join(", ")));
        }
    }
    Ok(entrants)
}

/// Splits at the commas that a shell would find neither quoted nor escaped.
fn split_outside_quotes(list: &str) -> Result<Vec<&str>, String> {
    let (mut quote, mut escaped) = (None, false);
    let separates = |character| {
        match (character, quote) {
            _ if escaped => escaped = false,
            ('\\', None | Some('"')) => escaped = true,
            ('\'' | '"', None) => quote = Some(character),
            (',', None) => return true,
            _ if quote == Some(character) => quote = None,
            _ => {}
        }
        false
    };
    let parts = list.split(separates).collect();
    quote.map_or(Ok(parts), |quote| Err(format!("a {quote} is not closed")))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_command_keeps_its_quotes_spaces_and_commas() {
        for (list, expected) in [
            ("greedy, random", &["greedy", "random"][..]),
            ("exec:python3 bot.py,greedy", &["exec:python3 bot.py", "greedy"]),
            ("exec:bot -w 1,2, exec:bot -w 3,4", &["exec:bot -w 1,2", "exec:bot -w 3,4"]),
            ("exec:bot 'a,greedy,b',search", &["exec:bot 'a,greedy,b'", "search"]),
            (r#"exec:bot "it's \",random",random"#, &[r#"exec:bot "it's \",random""#, "random"]),
            (r"exec:bot a\,greedy '\',greedy", &[r"exec:bot a\,greedy '\'", "greedy"]),
        ] {
            let read = super::read_list(list).unwrap_or_default();
            assert_eq!(read.iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
        }
    }
}
