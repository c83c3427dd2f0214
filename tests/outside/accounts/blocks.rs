//! Blocking a player.

use serde_json::json;

use super::*;
use crate::harness::Chooser;

fn path(other: &Client) -> String {
    format!("/v1/me/blocks/{}", other.id)
}

#[track_caller]
fn block(player: &Client, other: &Client) {
    player.send("PUT", &path(other), "").expect(204);
}

#[test]
fn a_blocked_player_can_neither_invite_me_nor_join_my_game_until_i_unblock_them() {
    let node = Node::start();
    let [ada, eve] = ["Ada", "Eve"].map(|name| node.register(name));
    make_account(&ada, "ada");
    let (hosted, mut stream) = (table(&[&ada], game()), ada.stream("/v1/me/stream"));
    block(&ada, &eve);
    block(&ada, &eve);
    let listed = ada.get("/v1/me/blocks").ok()["blocks"].take();
    assert_eq!(column(&column(&listed, "player"), "id"), json!([eve.id]));

    let by_handle = json!({"title": "dragonwood", "reserved": [{"seat": 1, "handle": "ada"}]});
    for settings in [inviting(&ada), by_handle] {
        eve.post("/v1/games", settings).problem(403, "blocked");
    }
    eve.post(&hosted.path("/join"), json!({})).problem(403, "blocked");
    ada.post("/v1/games", inviting(&eve)).problem(403, "blocked");

    ada.delete(&path(&eve)).expect(204);
    let welcome = table(&[&eve], inviting(&ada));
    let first = stream.find(|message| message.data["type"] == "invited").unwrap();
    assert_eq!(first.data["game"]["id"], welcome.id);
    eve.post(&hosted.path("/join"), json!({})).ok();
}

#[test]
fn a_block_declines_their_invitations_and_stops_a_rematch_but_not_a_game_in_play() {
    let node = Node::start();
    let [ada, ben, eve] = ["Ada", "Ben", "Eve"].map(|name| node.register(name));
    let [unwanted, wanted] = [&eve, &ben].map(|host| table(&[host], inviting(&ada)));
    let playing = table(&[&eve, &ada], game());
    block(&ada, &eve);
    assert_eq!(unwanted.game()["invited"], json!([]));
    assert_eq!(column(&wanted.game()["invited"], "id"), json!([ada.id]));

    playing.step(&mut Chooser::new(1)).unwrap();
    eve.post(&playing.path("/resign"), json!({})).ok();
    eve.post(&playing.path("/rematch"), json!({})).problem(403, "blocked");
}

#[test]
fn a_block_does_not_show_a_private_game_to_its_subject() {
    let node = Node::start();
    let [ada, eve] = ["Ada", "Eve"].map(|name| node.register(name));
    let private = table(&[&ada], json!({"title": "dragonwood", "visibility": "private"}));
    block(&ada, &eve);
    let join = |body| eve.post(&private.path("/join"), body);
    join(json!({})).problem(404, "not_found");
    join(json!({"invite": private.game()["invite"]})).problem(403, "blocked");
}

#[test]
fn only_another_player_who_exists_can_be_blocked() {
    let node = Node::start();
    let ada = node.register("Ada");
    ada.send("PUT", &path(&ada), "").problem(400, "invalid_field");
    ada.send("PUT", &format!("/v1/me/blocks/{MISSING}"), "").problem(404, "not_found");
}
