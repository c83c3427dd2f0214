//! Reading a client's requests.

use super::redirect::RedirectUri;
use super::{Consent, Failure, refused};
use crate::accounts::{Scope, Scopes};
use crate::db;

const MOST_CLIENT_ID: usize = 255;
const MOST_STATE: usize = 2048;

/// A query or a form. As RFC 6749 has it, an unknown parameter is ignored, and an empty one is as
/// if it were left out.
pub struct Parameters(Vec<(String, String)>);

impl Parameters {
    pub fn read(form: &[u8]) -> Self {
        let pairs = url::form_urlencoded::parse(form).into_owned();
        Self(pairs.filter(|(_, value)| !value.is_empty()).collect())
    }

    pub fn optional(&self, name: &str) -> Result<Option<&str>, Failure> {
        let mut values = self.0.iter().filter(|(other, _)| other == name);
        match (values.next(), values.next()) {
            (first, None) => Ok(first.map(|(_, value)| value.as_str())),
            _ => Err(refused("invalid_request", format!("{name} is given twice"))),
        }
    }

    pub fn required(&self, name: &str) -> Result<&str, Failure> {
        self.optional(name)?.ok_or_else(|| {
            let is_json = self.0.first().is_some_and(|(name, _)| name.starts_with('{'));
            let hint = if is_json { ": send a form, not JSON" } else { "" };
            refused("invalid_request", format!("{name} is missing{hint}"))
        })
    }

    pub(super) fn client_id(&self) -> Result<&str, Failure> {
        printable("client_id", self.required("client_id")?, MOST_CLIENT_ID)
    }

    /// `read` by default.
    pub(super) fn scopes(&self) -> Result<Scopes, Failure> {
        let names = self.optional("scope")?.filter(|it| !it.trim().is_empty()).unwrap_or("read");
        let scope = |name: &str| match db::named(name.to_owned()) {
            Ok(Scope::Account) => Err(refused("invalid_scope", "an app never gets account")),
            Ok(scope) => Ok(scope),
            Err(_) => Err(refused(
                "invalid_scope",
                "scope can have read, play, host and notices, with spaces between",
            )),
        };
        names.split_ascii_whitespace().map(scope).collect()
    }
}

fn printable<'a>(name: &str, value: &'a str, most: usize) -> Result<&'a str, Failure> {
    if value.len() > most || !value.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        let fault = format!("{name} must be at most {most} printable ASCII characters");
        return Err(refused("invalid_request", fault));
    }
    Ok(value)
}

/// A request for an authorization code.
pub struct Authorization {
    pub(super) client_id: String,
    pub(super) redirect_uri: RedirectUri,
    pub(super) scopes: Scopes,
    pub(super) challenge: String,
    state: Option<String>,
}

impl Authorization {
    pub fn read(query: &str) -> Result<Self, Failure> {
        let parameters = Parameters::read(query.as_bytes());
        let invalid = |fault: &str| refused("invalid_request", fault);
        let client_id = parameters.client_id()?.to_owned();
        let redirect_uri = RedirectUri::read(parameters.required("redirect_uri")?)
            .map_err(|fault| invalid(&format!("redirect_uri {fault}")))?;
        if redirect_uri.has_parameter(&["code", "state", "iss", "error"]) {
            return Err(invalid("redirect_uri must not have code, state, iss or error"));
        }
        if parameters.required("response_type")? != "code" {
            return Err(refused("unsupported_response_type", "response_type must be code"));
        }
        if parameters.optional("response_mode")?.is_some_and(|mode| mode != "query") {
            return Err(invalid("response_mode must be query"));
        }
        let challenge = parameters.required("code_challenge")?.to_owned();
        if parameters.optional("code_challenge_method")? != Some("S256") {
            return Err(invalid("code_challenge_method must be S256"));
        }
        let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        if challenge.len() != 43 || !challenge.bytes().all(is_base64) {
            return Err(invalid("code_challenge must be 43 characters of base64url, unpadded"));
        }
        let state = parameters.optional("state")?.map(|it| printable("state", it, MOST_STATE));
        let state = state.transpose()?.map(str::to_owned);
        Ok(Self { client_id, redirect_uri, scopes: parameters.scopes()?, challenge, state })
    }

    pub fn consent(&self) -> Consent {
        let host = Some(self.redirect_uri.host());
        Consent { client_id: self.client_id.clone(), host, scopes: self.scopes }
    }

    /// Where to send a player who has chosen: with the `code` if they allowed it. `iss` is RFC 9207's.
    pub fn answer(&self, issuer: &str, code: Option<&str>) -> String {
        let outcome = code.map_or(("error", "access_denied"), |code| ("code", code));
        let state = self.state.as_deref().map(|state| ("state", state));
        self.redirect_uri.with([outcome].into_iter().chain(state).chain([("iss", issuer)]))
    }
}
