//! A tournament's standings, for a spreadsheet.

use fogwood_engine::PlayerId;
use serde::Serialize;

use super::TournamentView;
use crate::error::{Error, Result};

const COLUMNS: [&str; 8] =
    ["rank", "name", "points", "games", "buchholz", "sonneborn_berger", "withdrawn", "player"];
/// Without it, Excel does not take the file for UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

#[derive(Serialize)]
struct Row(usize, String, String, u32, String, String, bool, PlayerId);

pub fn standings_csv(tournament: &TournamentView) -> Result<Vec<u8>> {
    let mut builder = csv::WriterBuilder::new();
    let mut file =
        builder.terminator(csv::Terminator::CRLF).from_writer(Vec::from(BYTE_ORDER_MARK));
    file.write_record(COLUMNS).map_err(Error::internal)?;
    let number = |points: f64| ((points * 1e4).round() / 1e4).to_string();
    for it in &tournament.standings {
        let player = tournament.players.iter().find(|player| player.id == it.player);
        let (name, withdrawn) =
            player.map(|it| (as_text(&it.name), it.withdrawn)).unwrap_or_default();
        let [points, buchholz, sonneborn_berger] =
            [it.points, it.buchholz, it.sonneborn_berger].map(number);
        let row =
            Row(it.rank, name, points, it.games, buchholz, sonneborn_berger, withdrawn, it.player);
        file.serialize(row).map_err(Error::internal)?;
    }
    file.into_inner().map_err(Error::internal)
}

/// `name`, with an apostrophe wherever a spreadsheet would begin a formula, a number, a date or a
/// truth value. Quotes do not stop that.
fn as_text(name: &str) -> String {
    let word = name.trim_start().split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
    let has_digit = name.contains(char::is_numeric);
    let is_value = (has_digit && (word.is_empty() || word.parse::<chrono::Month>().is_ok()))
        || name.trim_start().starts_with(['#', '\''])
        || ["true", "false"].iter().any(|truth| name.trim().eq_ignore_ascii_case(truth));
    // Where lists are separated by semicolons, each one begins a cell.
    let cells = name.split(';').enumerate().map(|(i, cell)| {
        let is_formula =
            cell.trim_start_matches([' ', '"']).trim_start().starts_with(FORMULA_STARTS);
        if is_formula || (i == 0 && is_value) { format!("'{cell}") } else { cell.to_owned() }
    });
    Vec::from_iter(cells).join(";")
}

#[cfg(test)]
mod tests {
    use super::as_text;

    #[test]
    fn only_names_that_a_spreadsheet_would_change_are_marked() {
        for name in [
            "=1+1",
            " +SUM(A1)",
            "-2",
            "@x",
            "＝1",
            "007",
            "1-2",
            "$5",
            "March 1",
            "TRUE",
            "#N/A",
            "'tis",
        ] {
            assert_eq!(as_text(name), format!("'{name}"));
        }
        for name in ["Ada", "Zoë, \"the\" Bold", "May", "Marco 7", "R2-D2", "李", "🐉", "a;b"] {
            assert_eq!(as_text(name), name);
        }
        assert_eq!(as_text("a;=1+1"), "a;'=1+1");
    }
}
