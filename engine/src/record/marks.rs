//! Finds the structure of JSON text without parsing it.

/// Where a scan stands with regard to strings, so that it can go on in the next piece of a text.
#[derive(Clone, Copy, Default)]
pub(super) struct Quoting {
    in_string: bool,
    escaped: bool,
}

/// The brackets outside strings, with the commas too if `COMMAS`, and all line feeds, each with its
/// offset.
pub(super) struct Marks<'a, const COMMAS: bool> {
    json: &'a [u8],
    at: usize,
    pub quoting: Quoting,
}

impl<'a, const COMMAS: bool> Marks<'a, COMMAS> {
    const STOPS: [bool; 256] = {
        let (mut stops, mut byte) = ([false; 256], 0);
        while byte < 256 {
            stops[byte] = matches!(byte as u8, b'{' | b'}' | b'[' | b']' | b'\\' | b'\n');
            byte += 1;
        }
        stops[b',' as usize] = COMMAS;
        stops
    };

    pub fn new(json: &'a [u8], quoting: Quoting) -> Self {
        Self { json, at: 0, quoting }
    }
}

impl<const COMMAS: bool> Iterator for Marks<'_, COMMAS> {
    type Item = (usize, u8);

    #[inline]
    fn next(&mut self) -> Option<(usize, u8)> {
        let Quoting { in_string, escaped } = &mut self.quoting;
        loop {
            if *escaped {
                self.at += usize::from(*self.json.get(self.at)? != b'\n');
                *escaped = false;
            }
            // Quotes are too many and too irregular to branch on, so they only flip a flag.
            self.at += self.json.get(self.at..)?.iter().position(|&byte| {
                *in_string ^= byte == b'"';
                Self::STOPS[usize::from(byte)]
            })?;
            let mark = (self.at, *self.json.get(self.at)?);
            self.at += 1;
            match mark.1 {
                b'\\' => *escaped = *in_string,
                byte if byte == b'\n' || !*in_string => return Some(mark),
                _ => {}
            }
        }
    }
}
