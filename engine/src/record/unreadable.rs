//! Why input could not be checked at all.

/// Input that this engine cannot check as an export. It says nothing about any game's honesty.
///
/// Its message may quote the input, unescaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{detail}")]
pub struct Unreadable {
    cause: &'static str,
    detail: String,
}

impl Unreadable {
    /// A stable code for the cause, such as `cut_off`. They are listed in `docs/record.md`.
    pub fn cause(&self) -> &'static str {
        self.cause
    }

    pub(super) fn new(cause: &'static str, detail: impl Into<String>) -> Self {
        Self { cause, detail: detail.into() }
    }

    pub(super) fn cut_off() -> Self {
        Self::new("cut_off", "it is cut off before its end; download or copy it again")
    }

    /// `what` is a format, title or version that only another release could know.
    pub(super) fn unknown(cause: &'static str, what: String) -> Self {
        Self::new(cause, format!("this Fogwood does not know {what}; a newer one may"))
    }

    /// An array goes on with `start`, where it should have what is `expected`.
    pub(super) fn in_array(cause: &'static str, expected: &str, start: &[u8]) -> Self {
        Self::new(cause, format!("its array has `{}` in place of {expected}", first_line(start)))
    }

    /// Says what kind of input begins with `start`, which is not a JSON object.
    pub(super) fn not_an_object(start: &[u8]) -> Self {
        let (cause, detail) = match start {
            [b'<', ..] => ("error_page", "it is an HTML or XML page, such as a saved error page"),
            [b'H', b'T', b'T', b'P', b'/', ..] => {
                ("not_json", "it starts with HTTP headers; save only the body of the answer")
            }
            [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] => {
                ("not_json", "it is compressed; unpack it first")
            }
            _ => {
                let line = first_line(start);
                return Self::new(
                    "not_json",
                    format!("it is not a JSON object: it starts `{line}`"),
                );
            }
        };
        Self::new(cause, detail)
    }
}

fn first_line(text: &[u8]) -> String {
    String::from_utf8_lossy(text).lines().next().unwrap_or_default().to_owned()
}

impl From<std::io::Error> for Unreadable {
    fn from(error: std::io::Error) -> Self {
        Self::new("io", error.to_string())
    }
}
