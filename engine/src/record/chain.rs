//! The hash chain. This is a stable encoding, specified in `docs/record.md`.

use hmac::{Hmac, KeyInit, Mac};
use serde::Serialize;
use sha2::Sha256;

use super::punctuation::punctuation;
use crate::{Hash, Seed};

/// The hash of `event`, given without its own `hash` field, when it follows `parent`.
pub(crate) fn link(seed: &Seed, parent: Hash, event: &impl Serialize) -> Hash {
    let mut json = Vec::with_capacity(1024);
    serde_json::to_writer(&mut json, event).expect("the log's types serialise without fail");
    let mut mac = Hmac::<Sha256>::new_from_slice(&seed.reveal().0).expect("HMAC takes any key");
    mac.update(&parent.0);
    mac.update(&canonical(&json));
    Hash(mac.finalize().into_bytes().into())
}

/// RFC 8785 canonical JSON, from serde_json's compact output for data whose keys are `snake_case`
/// and whose numbers are integers.
///
/// Such output only needs its members sorted. This runs for every event that is written or read,
/// and is several times faster than a general library. The tests compare it with one.
pub(crate) fn canonical(json: &[u8]) -> Vec<u8> {
    let mut sorted = json.to_vec();
    // The offset of each member of the objects that are still open.
    let mut starts = Vec::with_capacity(32);
    // For each open object, the index in `starts` of its first member. `None` for an array.
    let mut open = Vec::with_capacity(8);
    let mut members = Vec::with_capacity(16);
    let mut object = Vec::with_capacity(json.len());
    for (at, mark) in punctuation(json) {
        match mark {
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
                members.extend(starts[first..].windows(2).map(|pair| (pair[0], pair[1] - 1)));
                // A key's closing quote sorts before any character of a longer key.
                members.sort_unstable_by(|a, b| json[a.0..].iter().cmp(&json[b.0..]));
                object.clear();
                for &(start, end) in &members {
                    object.extend_from_slice(&sorted[start..end]);
                    object.push(b',');
                }
                object.pop();
                sorted[starts[first]..at].copy_from_slice(&object);
                starts.truncate(first);
            }
            _ => {}
        }
    }
    sorted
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
        assert_eq!(
            canonical(&serde_json::to_vec(&value).unwrap()),
            serde_json_canonicalizer::to_vec(&value).unwrap()
        );
    }
}
