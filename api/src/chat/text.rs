//! What a message may hold.

use fogwood_engine::Names;
use serde::Deserialize;

const MOST_CHARS: usize = 1000;

/// Something visible, with no control character but tabs and line feeds.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Text(pub(super) String);

impl TryFrom<String> for Text {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        // Forms and Windows end a line with two characters.
        let text = text.replace("\r\n", "\n");
        let length = text.chars().count();
        if length > MOST_CHARS {
            return Err(format!("must have at most {MOST_CHARS} characters, not {length}"));
        }
        if let Some(stray) = text.chars().find(|it| it.is_control() && !['\n', '\t'].contains(it)) {
            return Err(format!("has the control character U+{:04X}", u32::from(stray)));
        }
        if Names::is_blank(&text) {
            return Err("shows as nothing".to_owned());
        }
        Ok(Self(text))
    }
}
