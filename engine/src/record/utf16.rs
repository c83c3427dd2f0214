//! UTF-16, which PowerShell's `>` writes, as UTF-8.

use std::io::{self, BufRead, BufReader, Read};

/// How two bytes make a code unit.
pub(super) type ByteOrder = fn([u8; 2]) -> u16;

/// The byte order of JSON that begins with `start`, if it is UTF-16. Without a byte-order mark, the
/// zero half of its first character shows it.
pub(super) fn byte_order(start: &[u8]) -> Option<ByteOrder> {
    match start {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Some(u16::from_be_bytes),
        _ => None,
    }
}

/// Reads UTF-16 as UTF-8.
pub(super) struct Utf16<R> {
    input: BufReader<R>,
    order: ByteOrder,
    decoded: io::Cursor<Vec<u8>>,
}

impl<R: Read> Utf16<R> {
    pub fn new(input: R, order: ByteOrder) -> Self {
        Self { input: BufReader::new(input), order, decoded: io::Cursor::default() }
    }

    fn decode_more(&mut self) -> io::Result<()> {
        let mut units = Vec::new();
        let mut pair = [0; 2];
        // A surrogate pair is never split between two helpings.
        while units.len() < 4096 || matches!(units[4095..], [0xd800..0xdc00]) {
            match self.input.read_exact(&mut pair) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    units.pop_if(|unit| matches!(unit, 0xd800..0xdc00));
                    break;
                }
                read => read?,
            }
            units.push((self.order)(pair));
        }
        let mut text = Vec::with_capacity(units.len());
        for character in char::decode_utf16(units) {
            match character {
                Ok(character) => text.extend(character.encode_utf8(&mut [0; 4]).bytes()),
                // What is not UTF-16 must not pass for other text, so it becomes what is not UTF-8.
                Err(_) => text.push(0xff),
            }
        }
        self.decoded = io::Cursor::new(text);
        Ok(())
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.decoded.fill_buf()?.is_empty() {
            self.decode_more()?;
        }
        self.decoded.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn surrogate_pairs_survive_wherever_they_fall() {
        for lead in ["", "a"] {
            let text = format!("{lead}{}", "🐉".repeat(5000));
            let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            let read = io::read_to_string(Utf16::new(bytes.as_slice(), u16::from_be_bytes));
            assert_eq!(read.unwrap(), text);
        }
    }
}
