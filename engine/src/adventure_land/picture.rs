//! The table in plain text, for a terminal. It needs no colour, and fits 80 columns.

use super::View;
use super::catalogue::SEAT_COLOURS;
use super::cell::{Cell, Cells, ROWS};
use super::map::Terrain;
use super::narration::bonuses;
use super::piece::{Piece, Values};
use super::view::{PhaseView, PlayerView};
use crate::Names;
use crate::prose::{count, list, row};

const LEGEND: [&str; 4] = [
    "Terrain  \" forest   ^ mountain   ~ river   # city   : fog",
    "Pieces   h herb   s sword   g gold   c companion   X4 creature of strength 4",
    "         W water sprite   1x3 a party of seat 1, with 3 figures   ! a fight",
    "         h3, s1 a herb or sword whose value is known",
];

pub(super) fn draw(view: &View, names: &Names) -> String {
    let mut lines = vec![heading(view, names), String::new()];
    let letters: String = ('A'..='K').map(|letter| format!("{letter:<6}")).collect();
    lines.push(format!("    {letters}"));
    for number in 0..ROWS {
        let cells = Cells::row(number).iter().map(|cell| format!("{:<6}", square(view, cell)));
        lines.push(format!("{:>2}  {}", number + 1, cells.collect::<String>()));
    }
    lines.push(String::new());
    lines.extend(LEGEND.map(str::to_owned));
    for player in &view.players {
        lines.push(String::new());
        lines.extend(player_rows(view, player, names));
    }
    let supplies = &view.supplies;
    lines.push(String::new());
    lines.push(format!(
        "Terrain deck {}, companions {}, swords {}, herbs {}, gold {}, creatures {}",
        view.terrain_deck_size,
        supplies.companions,
        supplies.swords,
        supplies.herbs,
        supplies.gold,
        supplies.creatures,
    ));
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

fn heading(view: &View, names: &Names) -> String {
    let turn = format!("Turn {}, {}", view.turn.number, &names[view.turn.seat]);
    let Some(fight) = &view.fight else {
        return match view.phase {
            PhaseView::Over => format!("{turn}: game over"),
            _ => format!("{turn}: {} left", count(view.moves_left, "move")),
        };
    };
    let step = match view.phase {
        PhaseView::Swords => "to choose swords".to_owned(),
        _ if fight.dice.is_empty() => "with no sword".to_owned(),
        _ => format!("with swords {}, dice {}", bonuses(fight.swords), list(&fight.dice)),
    };
    let (fighter, cell) = (&names[fight.seat], fight.cell);
    format!(
        "{turn}\n{fighter} fights on {cell}, {} against {}, {step}",
        fight.strength, fight.needed
    )
}

/// A cell's terrain, and then what is on it.
fn square(view: &View, cell: Cell) -> String {
    let ground = match view.map.terrain(cell) {
        _ if view.fight.as_ref().is_some_and(|fight| fight.cell == cell) => '!',
        Terrain::Forest => '"',
        Terrain::Mountain => '^',
        Terrain::River => '~',
        Terrain::City => '#',
        Terrain::Fog => ':',
    };
    if let Some(party) = view.parties.iter().find(|party| party.at == cell.into()) {
        return format!("{ground}{}x{}", party.seat, party.adventurers + party.companions);
    }
    let sprite = if view.sprite == Some(cell) { "W" } else { "" };
    let Some(piece) = view.pieces.iter().find(|piece| piece.cell == cell) else {
        return format!("{ground}{sprite}");
    };
    let letter = match piece.kind {
        Piece::Herb => 'h',
        Piece::Sword => 's',
        Piece::Gold => 'g',
        Piece::Companion => 'c',
        Piece::Creature => 'X',
    };
    let value = piece.value.map_or(String::new(), |value| value.to_string());
    format!("{ground}{sprite}{letter}{value}")
}

fn player_rows(view: &View, player: &PlayerView, names: &Names) -> Vec<String> {
    let seat = player.seat;
    let held = |values: Option<Values>, number| match values {
        Some(values) if number > 0 => bonuses(values),
        _ if number > 0 => format!("{number} hidden"),
        _ => "none".to_owned(),
    };
    let (colour, out) = (SEAT_COLOURS[seat.index()], if player.out { ", out" } else { "" });
    let beaten = if player.creatures.is_empty() {
        "none".into()
    } else {
        format!("of strength {}", list(&player.creatures))
    };
    let mut rows = vec![
        format!(
            "{} (seat {seat}, {colour}{out}): {}",
            names.without_number(seat),
            count(player.score, "point")
        ),
        format!("  Gold       {}", player.gold),
        format!("  Swords     {}", held(player.swords, player.sword_count)),
        format!("  Herbs      {}", held(player.herbs, player.herb_count)),
        row("  Creatures  ", &beaten),
    ];
    let waiting: Vec<String> = (view.parties.iter())
        .filter(|party| party.seat == seat && party.at.cell().is_none())
        .map(|party| party.at.to_string())
        .collect();
    rows.extend(waiting.chunks(5).map(|spaces| format!("  Waiting    {}", spaces.join(", "))));
    rows
}
