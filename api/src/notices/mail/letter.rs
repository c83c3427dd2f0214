//! What a mail says. It is plain text, so nothing that a player wrote can be markup.

use std::collections::BTreeMap;

use fogwood_engine::GameId;
use lettre::message::header::{ContentType, HeaderName, HeaderValue};

use super::links::{self, CONFIRM_HOURS, RESET_HOURS};
use crate::error::{Error, Result};
use crate::notices::deliveries::Delivery;
use crate::notices::news::{News, digest_headline, distinct, plain};
use crate::notices::outcome::Outcome;
use crate::notices::sender::Sender;
use crate::notices::{Channel, NoticeKind};

/// The most messages that are quoted for one game.
const MOST_MESSAGES: usize = 20;

fn header(name: &'static str, value: impl Into<String>) -> HeaderValue {
    HeaderValue::new(HeaderName::new_from_ascii_str(name), value.into())
}

impl Sender {
    pub(in crate::notices) async fn mail(
        &self,
        channel: &Channel,
        delivery: &Delivery,
        news: &[News],
    ) -> Result<Outcome> {
        let mailer =
            self.mailer.as_ref().ok_or_else(|| Error::internal("this node has no mail"))?;
        let domain = mailer.from.email.domain();
        let mut message = lettre::Message::builder()
            .from(mailer.from.clone())
            .to(channel.address.parse::<lettre::Address>().map_err(Error::internal)?.into())
            .raw_header(header("Auto-Submitted", "auto-generated"))
            .header(ContentType::TEXT_PLAIN);
        let (subject, text) = match delivery.notice.kind {
            NoticeKind::ConfirmAddress => self.confirmation(channel).await?,
            NoticeKind::ResetPassword => self.reset(channel).await?,
            _ => {
                let token = links::unsubscribe_token(channel);
                let stop = format!("{}/mail/unsubscribe/{token}", self.public_url);
                message = message
                    .raw_header(header("List-Unsubscribe", format!("<{stop}>")))
                    .raw_header(header("List-Unsubscribe-Post", "List-Unsubscribe=One-Click"));
                let settings = self.page("/settings");
                let footer =
                    format!("-- \nChoose what you are sent: {settings}\nStop these mails: {stop}");
                // A mail program would decode a name that looks like an encoded word (RFC 2047).
                let subject = digest_headline(news).replace("=?", "=\u{2060}?");
                (subject, format!("{}\n\n{footer}\n", self.by_game(news).await?))
            }
        };
        // A notice that is sent twice keeps its id, so that a mailbox can drop the copy. Each
        // attempt at a link has a new link, and so a new id.
        let id = if news.is_empty() { uuid::Uuid::new_v4() } else { delivery.id };
        let message = message.message_id(Some(format!("<{id}@{domain}>"))).subject(subject);
        Ok(mailer.send(message.body(text).map_err(Error::internal)?).await)
    }

    /// Anyone can have this sent to any address, so it holds nothing that they wrote.
    async fn confirmation(&self, channel: &Channel) -> Result<(String, String)> {
        let token =
            links::issue(&self.db, channel, NoticeKind::ConfirmAddress, CONFIRM_HOURS).await?;
        let text = format!(
            "Someone asked Fogwood, a server for board games, to send news of their games to this \
             address. If that was you, open this link within {CONFIRM_HOURS} hours and confirm:\n\n\
             {}/mail/confirm/{token}\n\nIf it was not, do nothing. You will be sent no news.\n",
            self.public_url
        );
        Ok(("Confirm your address for Fogwood".to_owned(), text))
    }

    async fn reset(&self, channel: &Channel) -> Result<(String, String)> {
        let handle = self.channels.accounts.player(channel.player).await?.handle.clone();
        let token = links::issue(&self.db, channel, NoticeKind::ResetPassword, RESET_HOURS).await?;
        let text = format!(
            "Someone asked to reset the password of the Fogwood account @{}. If that was you, open \
             this link within an hour and choose a new one:\n\n{}\n\n\
             If it was not, do nothing. Your password stays as it is.\n",
            handle.unwrap_or_default(),
            self.page(&format!("/recover?token={token}"))
        );
        Ok(("Reset your Fogwood password".to_owned(), text))
    }

    /// A section for each game: what it wants, what was missed, what was said, and its link.
    async fn by_game(&self, news: &[News]) -> Result<String> {
        let mut games = BTreeMap::<GameId, Vec<&News>>::new();
        news.iter().for_each(|it| games.entry(it.summary.id).or_default().push(it));
        let (now, mut sections) = (self.games.clock.now(), Vec::new());
        for all in games.values() {
            let mut parts = vec![
                distinct(all.iter().map(|it| it.headline() + ".")),
                distinct(all.iter().filter_map(|it| it.detail(now))),
            ];
            if let Some(play) = all.iter().find(|it| it.message.is_none()) {
                let story = self.story(play).await?;
                let lead =
                    if play.last_action().is_some() { "Since your last move:" } else { "So far:" };
                let lead = (!story.is_empty()).then(|| lead.to_owned());
                parts.push(
                    lead.into_iter().chain(story.iter().map(|it| format!("  {it}"))).collect(),
                );
            }
            parts.push(talk(all));
            parts.extend(all.first().map(|it| vec![format!("Go to the table: {}", it.url)]));
            parts.retain(|lines| !lines.is_empty());
            sections.push(Vec::from_iter(parts.iter().map(|lines| lines.join("\n"))).join("\n\n"));
        }
        Ok(sections.join("\n\n* * *\n\n"))
    }
}

/// The latest messages, quoted so that they cannot pass for the server's words.
fn talk(news: &[&News]) -> Vec<String> {
    let said = Vec::from_iter(news.iter().filter_map(|it| Some((&it.from, it.message.as_ref()?))));
    let skipped = said.len().saturating_sub(MOST_MESSAGES);
    let mut lines =
        Vec::from_iter((skipped > 0).then(|| "(Earlier messages are left out.)".to_owned()));
    for (author, message) in said.into_iter().skip(skipped) {
        lines.push(format!("{} wrote:", plain(author.as_deref().unwrap_or_default())));
        let own_lines = message.text.split(['\n', '\u{2028}', '\u{2029}']);
        lines.extend(own_lines.map(|line| format!("> {line}")));
    }
    lines
}
