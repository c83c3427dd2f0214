//! Splits a file into JSON documents, in bounded memory, and checks their size and depth.

use std::io::{self, Read};
use std::mem;

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::IgnoredAny;

use super::Unreadable;
use super::punctuation::punctuation;

/// The most bytes in one document, as UTF-8.
const MAX_BYTES: usize = 32 << 20;
/// The most objects and arrays that may be open at once.
const MAX_DEPTH: i32 = 32;
/// How much is read at a time. Most exports are smaller.
const CHUNK_BYTES: usize = 128 << 10;

/// How an export begins as Fogwood writes it. Indenting puts white space between these.
const EXPORT_START: [&str; 4] = ["{", "\"format\"", ":", "\"fogwood-game/"];
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const REPLACEMENT_CHARACTER: &[u8] = "\u{fffd}".as_bytes();

/// One JSON object of a file, such as an export or a receipt. It has not been parsed yet.
#[derive(Clone, Debug)]
pub struct Document {
    line: u64,
    bytes: Result<Vec<u8>, Unreadable>,
}

impl Document {
    /// The line of its file on which it starts, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// How many bytes it holds.
    pub fn size(&self) -> usize {
        self.bytes.as_ref().map_or(0, Vec::len)
    }

    pub(super) fn text(&self) -> Result<&str, Unreadable> {
        // An editor may have added a newline to a file that was cut off.
        let bytes = self.bytes.as_ref().map_err(Clone::clone)?.trim_ascii_end();
        str::from_utf8(bytes).map_err(|error| match error.error_len() {
            None => Unreadable::cut_off(),
            Some(_) => {
                let line = self.line + count_newlines(&bytes[..error.valid_up_to()]);
                let detail = format!("line {line} is neither UTF-8 nor UTF-16; save it as UTF-8");
                Unreadable::new("encoding", detail)
            }
        })
    }
}

/// The document for a file that could not be opened.
impl From<io::Error> for Document {
    fn from(error: io::Error) -> Self {
        Self { line: 1, bytes: Err(error.into()) }
    }
}

/// The documents of a file in UTF-8 or UTF-16: one, several in a row as in JSON Lines, or the items
/// of an array.
///
/// There is always at least one. Input that is empty, too large, too deep or no JSON object gives a
/// last document, which is [`Unreadable`] for that cause.
pub struct Documents<'a> {
    input: Box<dyn Read + Send + 'a>,
    /// What has been read. The first `consumed` bytes are no longer needed.
    buffer: Vec<u8>,
    consumed: usize,
    line: u64,
    place: Place,
    started: bool,
    ended: bool,
}

/// Where the reader stands, between documents.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    OutsideArray,
    AfterBracket,
    AfterItem,
    AfterComma,
}

impl<'a> Documents<'a> {
    /// The documents that `input` holds.
    pub fn new(input: impl Read + Send + 'a) -> Self {
        let (input, place) = (Box::new(input), Place::OutsideArray);
        Self {
            input,
            buffer: Vec::new(),
            consumed: 0,
            line: 1,
            place,
            started: false,
            ended: false,
        }
    }

    /// The next `wanted` bytes, or fewer if the input ends first.
    fn peek(&mut self, wanted: usize) -> io::Result<&[u8]> {
        if self.buffer.len() - self.consumed < wanted {
            self.buffer.drain(..mem::take(&mut self.consumed));
            let more = wanted - self.buffer.len() + CHUNK_BYTES;
            self.buffer.reserve_exact(more);
            if self.input.by_ref().take(more as u64).read_to_end(&mut self.buffer)? < more {
                // Do not read again: a terminal would wait for a second end of input.
                self.input = Box::new(io::empty());
                // The decoder writes this when UTF-16 is cut off within a character.
                if self.buffer.ends_with(REPLACEMENT_CHARACTER) {
                    self.buffer.truncate(self.buffer.len() - REPLACEMENT_CHARACTER.len());
                }
            }
        }
        let ahead = &self.buffer[self.consumed..];
        Ok(ahead.get(..wanted).unwrap_or(ahead))
    }

    /// Decodes the input from here on, if it is UTF-16. Without a byte-order mark, the zero byte of
    /// its first character shows that it is.
    fn decode_utf16(&mut self) -> Result<(), Unreadable> {
        let encoding = match self.peek(4)? {
            [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] => {
                return Err(Unreadable::new("encoding", "it is UTF-32; save it as UTF-8"));
            }
            [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => UTF_16LE,
            [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => UTF_16BE,
            _ => return Ok(()),
        };
        let rest = mem::replace(&mut self.input, Box::new(io::empty()));
        let input = io::Cursor::new(mem::take(&mut self.buffer)).chain(rest);
        self.input =
            Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(input));
        Ok(())
    }

    /// Moves to the start of the next document, and says whether there is one.
    fn skip_to_document(&mut self) -> Result<bool, Unreadable> {
        use Place::{AfterBracket, AfterComma, AfterItem, OutsideArray};

        let first = !mem::replace(&mut self.started, true);
        if first {
            self.decode_utf16()?;
        }
        loop {
            match (self.place, self.peek(40)?) {
                (OutsideArray, []) if first => return Err(Unreadable::new("empty", "it is empty")),
                (OutsideArray, []) => return Ok(false),
                (_, []) => return Err(Unreadable::cut_off()),
                (OutsideArray | AfterBracket | AfterComma, [b'{', ..]) => return Ok(true),
                (_, [b'\n', ..]) => self.line += 1,
                (_, [b' ' | b'\t' | b'\r', ..]) => {}
                (OutsideArray, [b'[', ..]) => self.place = AfterBracket,
                (AfterItem, [b',', ..]) => self.place = AfterComma,
                (AfterBracket | AfterItem, [b']', ..]) => self.place = OutsideArray,
                // Each of several joined files may have had one.
                (_, ahead) if ahead.starts_with(BYTE_ORDER_MARK) => {
                    self.consumed += BYTE_ORDER_MARK.len() - 1;
                }
                (OutsideArray, ahead) => return Err(Unreadable::not_an_object(ahead)),
                (AfterItem, ahead) => {
                    return Err(Unreadable::in_array("not_json", "`,` or `]`", ahead));
                }
                (_, ahead) => {
                    return Err(Unreadable::in_array("not_an_export", "an object", ahead));
                }
            }
            self.consumed += 1;
        }
    }

    fn read_document(&mut self) -> Result<Vec<u8>, Unreadable> {
        let (mut wanted, in_array) = (CHUNK_BYTES, self.place != Place::OutsideArray);
        let (bytes, place) = loop {
            let ahead = self.peek(wanted)?;
            match first_document(ahead, in_array) {
                Some(bytes) if in_array => break (bytes, Place::AfterItem),
                Some(bytes) => break (bytes, Place::OutsideArray),
                // It takes the rest of the input, and so the end of any array.
                None if ahead.len() < wanted || wanted > MAX_BYTES => {
                    break (ahead, Place::OutsideArray);
                }
                None => wanted = (wanted * 4).min(MAX_BYTES) + 1,
            }
        };
        check_limits(bytes)?;
        let bytes = bytes.to_vec();
        self.place = place;
        self.consumed += bytes.len();
        self.line += count_newlines(&bytes);
        Ok(bytes)
    }
}

impl Iterator for Documents<'_> {
    type Item = Document;

    fn next(&mut self) -> Option<Document> {
        if self.ended {
            return None;
        }
        let found = self.skip_to_document();
        let line = self.line;
        let bytes = match found {
            Ok(false) => return None,
            Ok(true) => self.read_document(),
            Err(unreadable) => Err(unreadable),
        };
        self.ended = bytes.is_err();
        Some(Document { line, bytes })
    }
}

/// The document that `text` starts with, if it ends within `text`. A malformed one runs up to the
/// next, so that it does not hide the rest of the file.
fn first_document(text: &[u8], in_array: bool) -> Option<&[u8]> {
    let mut stream = serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>();
    if let Some(Ok(_)) = stream.next() {
        return text.get(..stream.byte_offset());
    }
    (1..text.len()).filter(|&at| text[at] == b'{').find_map(|at| {
        let (before, after) = text.split_at(at);
        if in_array {
            return before.trim_ascii_end().strip_suffix(b",").filter(|_| starts_export(after));
        }
        let before = before.strip_suffix(BYTE_ORDER_MARK).unwrap_or(before);
        let starts_line = before.ends_with(b"\n");
        let follows_object = before.trim_ascii_end().ends_with(b"}");
        // Any one of these signs also occurs within a document, so it takes two.
        let signs = [starts_line, follows_object, starts_export(after)];
        (signs.into_iter().filter(|&sign| sign).count() >= 2).then_some(before)
    })
}

fn starts_export(text: &[u8]) -> bool {
    let rest = EXPORT_START
        .iter()
        .try_fold(text, |rest, token| rest.trim_ascii_start().strip_prefix(token.as_bytes()));
    rest.is_some()
}

fn check_limits(document: &[u8]) -> Result<(), Unreadable> {
    // serde_json has no limit on depth that can be set.
    let mut depth = 0;
    for (_, mark) in punctuation(document) {
        depth += i32::from(matches!(mark, b'{' | b'[')) - i32::from(matches!(mark, b'}' | b']'));
        if depth > MAX_DEPTH {
            let detail = format!("it is nested deeper than the limit of {MAX_DEPTH}");
            return Err(Unreadable::new("too_deep", detail));
        }
    }
    if document.len() > MAX_BYTES {
        let detail = format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20);
        return Err(Unreadable::new("too_large", detail));
    }
    Ok(())
}

fn count_newlines(text: &[u8]) -> u64 {
    text.iter().filter(|&&byte| byte == b'\n').count() as u64
}
