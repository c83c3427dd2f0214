//! A push message's encryption (RFC 8291), as one record of `aes128gcm` (RFC 8188).

use ring::aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
use ring::agreement::{ECDH_P256, EphemeralPrivateKey, UnparsedPublicKey, agree_ephemeral};
use ring::error::Unspecified;
use ring::hkdf::{HKDF_SHA256, Salt};
use ring::rand::SystemRandom;

use crate::random::random;

const RECORD_BYTES: u32 = 4096;
/// What is left of the 4,096 bytes that a push service must take, after the header, the padding's
/// delimiter and the tag.
pub const MOST_PLAINTEXT: usize = 3993;

/// A subscriber's `p256dh` and `auth`. It fails if the first is no point of the curve.
pub fn encrypt(their_key: &[u8], auth: &[u8], plaintext: &[u8]) -> Result<Vec<u8>, Unspecified> {
    let private = EphemeralPrivateKey::generate(&ECDH_P256, &SystemRandom::new())?;
    let our_key = private.compute_public_key()?;
    let info = [b"WebPush: info\0", their_key, our_key.as_ref()].concat();
    let theirs = UnparsedPublicKey::new(&ECDH_P256, their_key);
    let material = agree_ephemeral(private, &theirs, |shared| hkdf(auth, shared, &info))??;

    let salt = random::<16>();
    let key = hkdf(&salt, &material, b"Content-Encoding: aes128gcm\0")?;
    let nonce = hkdf(&salt, &material, b"Content-Encoding: nonce\0")?;
    let key = LessSafeKey::new(UnboundKey::new(&AES_128_GCM, &key[..16])?);
    // A 2 ends the last record.
    let mut record = [plaintext, &[2]].concat();
    let nonce = Nonce::try_assume_unique_for_key(&nonce[..12])?;
    key.seal_in_place_append_tag(nonce, Aad::empty(), &mut record)?;

    let key_length = [our_key.as_ref().len() as u8];
    Ok([&salt[..], &RECORD_BYTES.to_be_bytes(), &key_length, our_key.as_ref(), &record].concat())
}

/// A shorter output is the start of this one.
fn hkdf(salt: &[u8], secret: &[u8], info: &[u8]) -> Result<[u8; 32], Unspecified> {
    let mut output = [0; 32];
    Salt::new(HKDF_SHA256, salt).extract(secret).expand(&[info], HKDF_SHA256)?.fill(&mut output)?;
    Ok(output)
}
