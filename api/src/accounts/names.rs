//! What players call themselves and their tokens.

use serde::Deserialize;

/// A token's label: 1 to 64 characters, none a control character.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Label(pub String);

impl TryFrom<String> for Label {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let length = text.chars().count();
        if !(1..=64).contains(&length) {
            return Err(format!("must have 1 to 64 characters, not {length}"));
        }
        match text.chars().find(|character| character.is_control()) {
            Some(control) => Err(format!("has the control character U+{:04X}", u32::from(control))),
            None => Ok(Self(text)),
        }
    }
}

/// A player's new name: a label that shows as something.
#[derive(Deserialize)]
#[serde(try_from = "Label")]
pub struct Name(pub String);

impl TryFrom<Label> for Name {
    type Error = &'static str;

    fn try_from(Label(text): Label) -> Result<Self, Self::Error> {
        if fogwood_engine::Names::is_blank(&text) {
            return Err("shows as nothing: it has only spaces and invisible characters");
        }
        Ok(Self(text))
    }
}

/// What an account is found and signed in by. It is read in any case, and kept in lower case.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Handle(String);

impl Handle {
    /// The first two or more characters of a handle.
    pub fn start(text: &str) -> Result<Self, String> {
        Self::read(text, 2)
    }

    fn read(text: &str, least: usize) -> Result<Self, String> {
        let allowed = |it: &char| it.is_ascii_alphanumeric() || matches!(it, '_' | '-');
        if let Some(stray) = text.chars().find(|it| !allowed(it)) {
            return Err(format!("can have only a-z, 0-9, `_` and `-`, not {stray:?}"));
        }
        if !(least..=24).contains(&text.len()) {
            return Err(format!("must have {least} to 24 characters, not {}", text.len()));
        }
        Ok(Self(text.to_ascii_lowercase()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Handle {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::read(&text, 3)
    }
}
