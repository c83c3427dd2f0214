use super::*;
use crate::Table;
use crate::conformance::menus::assert_makes_menus;

/// The label of `action`, and then its steps.
fn words(game: AdventureLand, action: Value) -> Vec<String> {
    let actions = Table::AdventureLand(game).labelled_actions(BLACK);
    assert_makes_menus(&actions);
    let found = actions.into_iter().find(|listed| json!(listed.action) == action).unwrap();
    [vec![found.label], found.steps].concat()
}

#[test]
fn a_move_says_what_is_at_its_destination() {
    let game =
        bare(House, "escape", 2).with_party(BLACK, "B5", 2).with_piece("B6", 0).with_piece("G5", 3);
    let party = "an adventurer with 2 companions";
    assert_eq!(
        words(game, go("B5", "G5")),
        [
            &format!("Move {party} from B5 to G5 and fight the creature of strength 3"),
            &format!("From B5: {party}"),
            "To G5: fog, creature of strength 3",
        ]
    );
    assert_eq!(words(game, go("B5", "B6"))[2], "To B6: city, companion");
    assert_eq!(words(game, go("B5", "D5"))[2], "To D5: forest");
}

#[test]
fn swords_are_chosen_by_number_first_only_when_there_are_too_many_ways() {
    let fighting = |swords: &[u8]| {
        let game = bare(Rulebook, "escape", 2).with_party(BLACK, "B5", 0).with_piece("G5", 8);
        let mut game = game.with_goods(BLACK, swords, &[], 0);
        game.take(go("B5", "G5"));
        words(game, json!({"type": "fight", "swords": [1, 3]}))
    };
    assert_eq!(fighting(&[1, 3]), ["Fight with 2 swords: +1 and +3 (97%)", "2 swords: +1 and +3"]);
    assert_eq!(fighting(&[0, 1, 2, 3].repeat(3))[1..], ["2 swords", "2 swords: +1 and +3"]);
}
