//! OAuth 2 for public clients that do not register: authorization codes with PKCE (RFC 6749, 7636
//! and 9700), the device flow (RFC 8628) and revocation (RFC 7009).

mod device;
mod grants;
mod redirect;
mod request;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};

pub use device::{DEVICE_GRANT, DEVICE_SECONDS, POLL_SECONDS};
pub use request::{Authorization, Parameters};

use super::Scopes;
use crate::error::{Code, Error};

/// Why a client's request is refused, in the RFCs' own terms.
pub enum Failure {
    Refused {
        error: &'static str,
        /// Only ASCII, with no quotation mark or backslash, so it never quotes the request.
        description: String,
    },
    Other(Error),
}

fn refused(error: &'static str, description: impl Into<String>) -> Failure {
    Failure::Refused { error, description: description.into() }
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Other(error.into())
    }
}

impl Failure {
    /// For a route of the API, where `field` holds the client's request.
    pub fn in_field(self, field: &str) -> Error {
        match self {
            Self::Refused { description, .. } => {
                Code::INVALID_AUTHORIZATION.because(description).about(field)
            }
            Self::Other(error) => error,
        }
    }
}

/// What a player is asked to agree to.
pub struct Consent {
    pub client_id: String,
    /// Where the answer goes. A device has none.
    pub host: Option<String>,
    pub scopes: Scopes,
}

/// The S256 challenge of a PKCE verifier. A device code is kept in the same form.
fn proof_of(secret: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(secret))
}

fn digest(code: &str) -> [u8; 32] {
    Sha256::digest(code).into()
}
