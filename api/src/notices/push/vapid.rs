//! How push services know this server (RFC 8292). The first node to need the key makes it.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use fogwood_engine::Timestamp;
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair};
use serde_json::json;
use url::Url;

use crate::db::Db;
use crate::error::{Error, Result};

/// Half of the most that a push service accepts, which leaves room for clocks that differ.
const TOKEN_SECONDS: i64 = 12 * 60 * 60;

pub struct Vapid(EcdsaKeyPair);

impl Vapid {
    pub async fn load(db: &Db) -> Result<Self> {
        loop {
            let stored =
                db.first::<(Vec<u8>,)>(sqlx::query_as("SELECT pkcs8 FROM push_key")).await?;
            if let Some((pkcs8,)) = stored {
                let key = EcdsaKeyPair::from_pkcs8(&ES256, &pkcs8, &SystemRandom::new());
                return key.map(Self).map_err(Error::internal);
            }
            let new = EcdsaKeyPair::generate_pkcs8(&ES256, &SystemRandom::new());
            let query =
                sqlx::query_as("INSERT INTO push_key (pkcs8) VALUES ($1) ON CONFLICT DO NOTHING");
            db.run(query.bind(new.map_err(Error::internal)?.as_ref().to_vec())).await?;
        }
    }

    /// As a browser takes it for `applicationServerKey`.
    pub fn public_key(&self) -> String {
        BASE64.encode(self.0.public_key())
    }

    /// The `Authorization` header for a message to `endpoint`. `contact` must be an HTTPS URL.
    pub fn authorization(&self, endpoint: &Url, contact: &str, now: Timestamp) -> Result<String> {
        let (aud, exp) =
            (endpoint.origin().ascii_serialization(), now.millis() / 1000 + TOKEN_SECONDS);
        let parts = [
            json!({"typ": "JWT", "alg": "ES256"}),
            json!({"aud": aud, "exp": exp, "sub": contact}),
        ];
        let signed = parts.map(|part| BASE64.encode(part.to_string())).join(".");
        let signature = self.0.sign(&SystemRandom::new(), signed.as_bytes());
        let signature = BASE64.encode(signature.map_err(Error::internal)?);
        Ok(format!("vapid t={signed}.{signature}, k={}", self.public_key()))
    }
}
