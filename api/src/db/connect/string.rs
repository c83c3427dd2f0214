//! Reads libpq's two forms of connection string: a URL, and `key=value` pairs.
//!
//! No error quotes the string, since a password that is badly escaped can land in any part of it.

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;

pub(super) type Pairs = Vec<(String, String)>;

/// The parameters in `text`, in order.
pub(super) fn parse(text: &str) -> Result<Pairs> {
    match ["postgres://", "postgresql://"].iter().find_map(|scheme| text.strip_prefix(scheme)) {
        Some(rest) => parse_url(rest),
        None => parse_keywords(text),
    }
}

/// The `url` crate would refuse several hosts, and a user without a host.
fn parse_url(url: &str) -> Result<Pairs> {
    let (user_info, rest) = split_user_info(url);
    let (user, password) = user_info.split_once(':').unwrap_or((user_info, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (addresses, database) = rest.split_once('/').unwrap_or((rest, ""));
    ensure!(
        !database.contains('@') || (password.is_empty() && !addresses.contains(':')),
        "it has an `@` after a `/`: percent-encode those in a password or a database's name"
    );
    let addresses = addresses.split(',').map(split_port);
    let (hosts, ports): (Vec<_>, Vec<_>) = addresses.collect::<Result<_>>()?;
    let (host, port) = (hosts.join(","), ports.join(","));

    let mut pairs = Pairs::new();
    let parts = [user, password, &host, &port, database];
    for (key, value) in ["user", "password", "host", "port", "dbname"].into_iter().zip(parts) {
        if !value.is_empty() {
            pairs.push((key.to_owned(), decode(value)?));
        }
    }
    for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
        let (key, value) = parameter.split_once('=').context("a parameter has no `=`")?;
        let key = decode(key)?;
        // To libpq a `+` is itself. In `options`, the first release took it for a space.
        let plus = if key.starts_with("options") { " " } else { "+" };
        pairs.push((key, decode(&value.replace('+', plus))?));
    }
    Ok(pairs)
}

/// Splits at the `@` that ends `user:password`. The password may itself hold `@`, `?` or `#`.
fn split_user_info(url: &str) -> (&str, &str) {
    let before_path = url.split('/').next().unwrap_or_default();
    let has_query = |text: &str| text.split_once('?').is_some_and(|(_, it)| it.contains('='));
    let mut signs = before_path.rmatch_indices('@').map(|(at, _)| (&url[..at], &url[at + 1..]));
    signs.find(|(before, _)| !has_query(before)).unwrap_or(("", url))
}

fn split_port(address: &str) -> Result<(&str, &str)> {
    let Some(bracketed) = address.strip_prefix('[') else {
        return Ok(address.split_once(':').unwrap_or((address, "")));
    };
    match bracketed.split_once(']') {
        Some((host, "")) => Ok((host, "")),
        Some((host, rest)) => Ok((host, rest.strip_prefix(':').context("a `]` needs a `:` next")?)),
        None => bail!("an IPv6 address has no `]`"),
    }
}

fn decode(text: &str) -> Result<String> {
    let decoded = percent_decode_str(text).decode_utf8().ok().filter(|it| !it.contains('\0'));
    Ok(decoded.context("its percent-encoding gives a NUL, or text that is not UTF-8")?.into_owned())
}

fn parse_keywords(text: &str) -> Result<Pairs> {
    let is_word = |key: &str| key.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    let (mut pairs, mut rest) = (Pairs::new(), text.trim_start());
    while !rest.is_empty() {
        let pair = rest.split_once('=').map(|(key, after)| (key.trim_end(), after.trim_start()));
        let Some((key, after)) = pair.filter(|(key, _)| !key.is_empty() && is_word(key)) else {
            bail!(
                "it must begin with postgres://, or be `key=value` pairs with single quotes round \
                 any value that has a space"
            )
        };
        let (value, after) = take_value(after)?;
        pairs.push((key.to_owned(), value));
        rest = after.trim_start();
    }
    Ok(pairs)
}

/// The value at the start of `text`, and what follows it.
fn take_value(text: &str) -> Result<(String, &str)> {
    let quoted = text.strip_prefix('\'');
    let (mut value, mut characters) = (String::new(), quoted.unwrap_or(text).chars());
    loop {
        match (characters.next(), quoted.is_some()) {
            (Some('\\'), _) => value.extend(characters.next()),
            (Some('\''), true) | (None, false) => break,
            (Some(space), false) if space.is_ascii_whitespace() => break,
            (Some(character), _) => value.push(character),
            (None, true) => bail!("a quoted value has no closing `'`"),
        }
    }
    Ok((value, characters.as_str()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_forms_give_their_parameters() {
        for (text, expected) in [
            ("postgresql://", ""),
            ("postgres://ada@/db", "user=ada|dbname=db"),
            ("postgres://:5433", "port=5433"),
            ("postgres://a:1,[::1],[::2]:3/db", "host=a,::1,::2|port=1,,3|dbname=db"),
            ("postgres://%2Frun%2Fpg/a%20b", "host=/run/pg|dbname=a b"),
            ("postgres://ada:p@?#:%2F@db", "user=ada|password=p@?#:/|host=db"),
            ("postgres://db?user=a@b&password=c+d", "host=db|user=a@b|password=c+d"),
            ("postgres://ada@db?password=a@b", "user=ada|host=db|password=a@b"),
            ("postgres://?options=-c+jit%3Doff", "options=-c jit=off"),
            (r"host = a,b  password='it\'s \\ ' user=''", r"host=a,b|password=it's \ |user="),
            (r"dbname=a\ b port=1", "dbname=a b|port=1"),
        ] {
            let pairs = super::parse(text).expect(text);
            let pairs: Vec<_> = pairs.iter().map(|(key, value)| format!("{key}={value}")).collect();
            assert_eq!(pairs.join("|"), expected, "{text}");
        }
    }
}
