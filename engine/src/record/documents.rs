//! Cuts a file into JSON documents, in bounded memory, and holds each to the limits.

use std::io::{self, Read};
use std::mem;

use super::Unreadable;
use super::marks::{Marks, Quoting};
use super::utf16::{self, Utf16};

/// The most bytes in one document, as UTF-8.
const MOST_BYTES: usize = 32 << 20;
/// The most objects and arrays that may be open at once.
const MOST_DEPTH: u32 = 32;

/// How each line begins when Fogwood writes one export a line.
const EXPORT_START: &[u8] = br#"{"format":"fogwood-game/"#;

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
                let before = bytes.iter().take(error.valid_up_to());
                let line = self.line + before.filter(|&&byte| byte == b'\n').count() as u64;
                let detail = format!("line {line} is neither UTF-8 nor UTF-16; save it as UTF-8");
                Unreadable::new("encoding", detail)
            }
        })
    }
}

/// Stands for a file that could not be opened.
impl From<io::Error> for Document {
    fn from(error: io::Error) -> Self {
        Self { line: 1, bytes: Err(error.into()) }
    }
}

/// The documents of a file in UTF-8 or UTF-16: one, or several in a row, as in JSON Lines.
///
/// There is always at least one. Input that is empty, too large, too deep or no JSON object gives a
/// last document, which is [`Unreadable`] for that cause.
pub struct Documents<'a> {
    input: Box<dyn Read + Send + 'a>,
    /// What has been read, of which the first `used` bytes are done with.
    buffer: Vec<u8>,
    used: usize,
    line: u64,
    begun: bool,
    ended: bool,
}

impl<'a> Documents<'a> {
    /// The documents that `input` holds.
    pub fn new(input: impl Read + Send + 'a) -> Self {
        let input = Box::new(input);
        Self { input, buffer: Vec::new(), used: 0, line: 1, begun: false, ended: false }
    }

    /// The bytes ahead: at least `wanted` of them, unless the input ends first.
    fn peek(&mut self, wanted: usize) -> io::Result<&[u8]> {
        if self.buffer.len() - self.used < wanted {
            self.buffer.drain(..mem::take(&mut self.used));
            self.buffer.reserve(1 << 16);
            if self.input.by_ref().take(1 << 16).read_to_end(&mut self.buffer)? < 1 << 16 {
                // A terminal would wait for a second end of input.
                self.input = Box::new(io::empty());
            }
        }
        Ok(&self.buffer[self.used..])
    }

    fn settle_encoding(&mut self) -> Result<(), Unreadable> {
        let start = self.peek(4)?;
        if let [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] = start {
            return Err(Unreadable::new("encoding", "it is UTF-32; save it as UTF-8"));
        }
        if let Some(order) = utf16::byte_order(start) {
            let read = io::Cursor::new(mem::take(&mut self.buffer));
            let rest = mem::replace(&mut self.input, Box::new(io::empty()));
            self.input = Box::new(Utf16::new(read.chain(rest), order));
        }
        Ok(())
    }

    /// Moves to the start of the next document, and says whether there is one.
    fn seek(&mut self) -> Result<bool, Unreadable> {
        let first = !mem::replace(&mut self.begun, true);
        if first {
            self.settle_encoding()?;
        }
        loop {
            match self.peek(40)? {
                [] if first => return Err(Unreadable::new("empty", "it is empty")),
                [] => return Ok(false),
                [b'{', ..] => return Ok(true),
                [b'\n', ..] => (self.used, self.line) = (self.used + 1, self.line + 1),
                [b' ' | b'\t' | b'\r', ..] => self.used += 1,
                // A byte-order mark, which each of several joined files may have had.
                [0xef, 0xbb, 0xbf, ..] => self.used += 3,
                other => return Err(Unreadable::foreign(&other[..other.len().min(40)])),
            }
        }
    }

    fn take_object(&mut self) -> Result<Vec<u8>, Unreadable> {
        let (mut bytes, mut scan) = (Vec::new(), Scan::default());
        loop {
            let lines_before = scan.lines;
            let ahead = self.peek(1)?;
            let length = scan.advance(ahead)?;
            bytes.extend_from_slice(&ahead[..length]);
            self.used += length;
            if bytes.len() > MOST_BYTES {
                let detail = format!("it is larger than the limit of {} MiB", MOST_BYTES >> 20);
                return Err(Unreadable::new("too_large", detail));
            }
            // One line that was cut off must not take the exports on the next lines with it.
            let first_line_ended = (lines_before, scan.lines) == (0, 1);
            if length == 0
                || scan.depth == 0
                || first_line_ended && self.peek(EXPORT_START.len())?.starts_with(EXPORT_START)
            {
                self.line += scan.lines;
                return Ok(bytes);
            }
        }
    }
}

impl Iterator for Documents<'_> {
    type Item = Document;

    fn next(&mut self) -> Option<Document> {
        if self.ended {
            return None;
        }
        let found = self.seek();
        let line = self.line;
        let bytes = match found {
            Ok(false) => return None,
            Ok(true) => self.take_object(),
            Err(unreadable) => Err(unreadable),
        };
        self.ended = bytes.is_err();
        Some(Document { line, bytes })
    }
}

/// Follows brackets and strings, which is enough to find where an object ends.
#[derive(Default)]
struct Scan {
    depth: u32,
    lines: u64,
    quoting: Quoting,
}

impl Scan {
    /// Takes in `bytes` up to the end of the object or of its first line, and says how many.
    fn advance(&mut self, bytes: &[u8]) -> Result<usize, Unreadable> {
        let mut marks = Marks::<false>::new(bytes, self.quoting);
        let mut taken = bytes.len();
        for (at, mark) in &mut marks {
            match mark {
                b'\n' => self.lines += 1,
                b'{' | b'[' => self.depth += 1,
                _ => self.depth = self.depth.saturating_sub(1),
            }
            if self.depth > MOST_DEPTH {
                let detail = format!("it is nested deeper than the limit of {MOST_DEPTH}");
                return Err(Unreadable::new("too_deep", detail));
            }
            if self.depth == 0 || (mark, self.lines) == (b'\n', 1) {
                taken = at + 1;
                break;
            }
        }
        self.quoting = marks.quoting;
        Ok(taken)
    }
}
