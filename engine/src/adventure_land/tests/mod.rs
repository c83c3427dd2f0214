use std::iter::repeat_n;

use super::piece::Piece;
use super::*;

pub(super) fn pieces(game: &AdventureLand) -> Vec<String> {
    let mut names = Vec::new();
    let mut add = |kind: &str, values: &mut dyn Iterator<Item = u8>| {
        names.extend(values.map(|value| format!("{kind} {value}")));
    };
    let plain = |number: u8| repeat_n(0, number.into());
    let (stacks, gone) = (&game.stacks, &game.out_of_play);
    add("creature", &mut stacks.creatures.iter());
    add("sword", &mut stacks.swords.iter().chain(gone.swords.iter()));
    add("herb", &mut stacks.herbs.iter().chain(gone.herbs.iter()));
    add("gold", &mut plain(stacks.gold + gone.gold));
    add("companion", &mut plain(stacks.companions + gone.companions));
    add("adventurer", &mut plain(gone.adventurers));
    for cell in game.pieces.iter() {
        let piece: Piece = game.options.map.terrain(cell).piece();
        add(piece.name(), &mut [game.values[cell.index()]].into_iter());
    }
    for player in &game.players.0 {
        add("creature", &mut player.creatures.into_iter());
        add("sword", &mut player.swords.iter());
        add("herb", &mut player.herbs.iter());
        add("gold", &mut plain(player.gold));
        for party in player.parties {
            add("adventurer", &mut plain(party.adventurers));
            add("companion", &mut plain(party.companions));
        }
    }
    names
}
