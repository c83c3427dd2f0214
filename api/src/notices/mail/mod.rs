//! Mail: a player's address, the links that are sent to it, and the server's way out.

mod address;
mod letter;
mod links;

use std::time::Duration;

use anyhow::Context;
use lettre::message::Mailbox;
use lettre::{AsyncSmtpTransport, AsyncTransport, Tokio1Executor};

pub use address::MailAddress;

use super::outcome::Outcome;

const SMTP_TIMEOUT: Duration = Duration::from_secs(15);

/// The settings of mail.
#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Mail")]
pub struct Options {
    /// Send mail through this server: smtps://USER:PASSWORD@HOST, smtp://…?tls=required for
    /// STARTTLS, or smtp://HOST:PORT in the clear.
    #[arg(
        long,
        env = "FOGWOOD_SMTP_URL",
        value_name = "URL",
        hide_env_values = true,
        requires = "mail_from"
    )]
    smtp_url: Option<String>,
    /// Whom mail is from, such as "Fogwood <games@example.org>".
    #[arg(long, env = "FOGWOOD_MAIL_FROM", value_name = "ADDRESS", requires = "smtp_url")]
    mail_from: Option<Mailbox>,
}

impl Options {
    /// No error quotes the URL, which can hold a password.
    pub fn mailer(&self) -> anyhow::Result<Option<Mailer>> {
        let Some((url, from)) = self.smtp_url.as_ref().zip(self.mail_from.clone()) else {
            return Ok(None);
        };
        let builder = AsyncSmtpTransport::<Tokio1Executor>::from_url(url);
        Ok(Some(Mailer { transport: builder.context("--smtp-url cannot be used")?.build(), from }))
    }
}

pub struct Mailer {
    transport: AsyncSmtpTransport<Tokio1Executor>,
    from: Mailbox,
}

impl Mailer {
    /// Only a refusal of the mailbox is final. Any other may be the operator's to mend, so it is logged.
    async fn send(&self, message: lettre::Message) -> Outcome {
        let error = match tokio::time::timeout(SMTP_TIMEOUT, self.transport.send(message)).await {
            Ok(Ok(_)) => return Outcome::default(),
            Ok(Err(error)) => Some(error),
            Err(_) => None,
        };
        let status = error.as_ref().and_then(|error| error.status()).map(u16::from);
        // The words of a server's answer can quote the address.
        let cause = match (status, error) {
            (Some(status), _) => format!("the mail server answered {status}"),
            (None, Some(error)) => format!("the mail server cannot be used: {error}"),
            (None, None) => "the mail server did not answer in time".to_owned(),
        };
        tracing::warn!(cause, "a mail was not sent");
        let error =
            Some(if status.is_some() { cause } else { "the mail server is away".to_owned() });
        Outcome { status, error, is_final: matches!(status, Some(550..=553)), ..Outcome::default() }
    }
}
