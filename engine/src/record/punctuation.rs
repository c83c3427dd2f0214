//! Finds the brackets and commas of JSON text without parsing it.

/// Each bracket and comma of `json` that is outside a string, with its offset.
pub(super) fn punctuation(json: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let mut bytes = json.iter().copied().enumerate();
    std::iter::from_fn(move || {
        loop {
            match bytes.next()? {
                found @ (_, b'{' | b'}' | b'[' | b']' | b',') => return Some(found),
                (_, b'"') => {
                    while bytes.find(|(_, byte)| matches!(byte, b'"' | b'\\'))?.1 == b'\\' {
                        bytes.next();
                    }
                }
                _ => {}
            }
        }
    })
}
