//! The hash chain. This is a stable encoding, specified in `docs/record.md`.

use hmac::{Hmac, KeyInit, Mac};
use serde::Serialize;
use sha2::Sha256;

use crate::{Hash, Seed};

/// The hash of `event`, given without its own `hash` field, when it follows `parent`.
pub(crate) fn link(seed: &Seed, parent: Hash, event: &impl Serialize) -> Hash {
    let mut mac = Hmac::<Sha256>::new_from_slice(&seed.reveal().0).expect("HMAC takes any key");
    mac.update(&parent.0);
    mac.update(&canonical(event));
    Hash(mac.finalize().into_bytes().into())
}

/// RFC 8785 canonical JSON, for data whose keys are `snake_case` and whose numbers are integers.
///
/// For such data, serde_json's compact output is canonical but for the order of members. Sorting
/// that output is several times faster than the general libraries, one of which the tests hold
/// this against, and it runs for every event that is written or read.
pub(crate) fn canonical(value: &impl Serialize) -> Vec<u8> {
    let mut json = Vec::with_capacity(1024);
    serde_json::to_writer(&mut json, value).expect("the log's types serialise without fail");

    // Where each member of the objects still open starts, and which of them is each one's first.
    let mut starts = Vec::with_capacity(32);
    let mut open = Vec::with_capacity(8);
    let mut members = Vec::with_capacity(16);
    let mut sorted = Vec::with_capacity(json.len());
    let mut at = 0;
    while at < json.len() {
        match json[at] {
            b'"' => at = closing_quote(&json, at),
            b'[' => open.push(None),
            b']' => drop(open.pop()),
            b'{' => {
                open.push(Some(starts.len()));
                starts.push(at + 1);
            }
            b',' if matches!(open.last(), Some(Some(_))) => starts.push(at + 1),
            b'}' => {
                let first = open.pop().flatten().unwrap_or_default();
                starts.push(at + 1);
                members.clear();
                members.extend(starts[first..].windows(2).map(|pair| pair[0]..pair[1] - 1));
                // A key's closing quote sorts before any character of a longer key.
                members.sort_unstable_by(|a, b| json[a.clone()].cmp(&json[b.clone()]));
                sorted.clear();
                for member in &members {
                    sorted.extend_from_slice(&json[member.clone()]);
                    sorted.push(b',');
                }
                sorted.pop();
                json[starts[first]..at].copy_from_slice(&sorted);
                starts.truncate(first);
            }
            _ => {}
        }
        at += 1;
    }
    json
}

fn closing_quote(json: &[u8], opening: usize) -> usize {
    let mut at = opening + 1;
    while json[at] != b'"' {
        at += if json[at] == b'\\' { 2 } else { 1 };
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn awkward_strings_and_nesting_match_a_general_canonicaliser() {
        #[derive(Serialize)]
        struct Awkward {
            seats: Vec<Awkward>,
            seat_2: serde_json::Value,
            seat: String,
            at: i64,
        }
        let awkward = |seats| Awkward {
            seats,
            seat_2: serde_json::json!([{}, [], [[{"b": null}]], true]),
            seat: ('\0'..'\u{a0}').chain("\\\"},{\u{2028}🐉\\".chars()).collect(),
            at: 1 - (1 << 53),
        };
        let value = awkward(vec![awkward(vec![]), awkward(vec![awkward(vec![])])]);
        assert_eq!(canonical(&value), serde_json_canonicalizer::to_vec(&value).unwrap());
    }
}
