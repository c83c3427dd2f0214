//! Reading all that is stored of me, and deleting it.

use std::fs;

use serde_json::json;

use super::*;
use crate::asynchronous::receiver::{ALLOW_PRIVATE, Hook};
use crate::harness::{Scratch, fogwood};

const NAME: &str = "Zephyrine Quoll";
const HANDLE: &str = "zq-handle";
const LABEL: &str = "the blue phone";

/// A player who has something of every kind.
struct Life {
    node: Node,
    player: Client,
    code: String,
    hook: Hook,
    hosted: Table,
}

impl Life {
    fn lead() -> Self {
        // Networks are remembered only where limits are on.
        let node = Node::builder().rate_limited().flags(&ALLOW_PRIVATE).start();
        let (player, eve) = (node.register(NAME), node.register("Eve"));
        make_account(&player, "zq-former");
        let code = text(&change_account(&player, HANDLE, PASSWORD).ok()["recovery_code"]).into();
        child(&player, json!({"label": LABEL}));
        let hook = Hook::add(&admit(&node, &player, &[("scope", "notices")]));
        player.post(&format!("{}/test", hook.path), json!({})).expect(202);
        hook.receiver.next();
        player.send("PUT", &format!("/v1/me/blocks/{}", eve.id), "").expect(204);
        let hosted = table(&[&player], game());
        Self { node, player, code, hook, hosted }
    }
}

#[test]
fn my_data_has_all_that_is_stored_of_me_and_no_secret() {
    let life = Life::lead();
    let reply = life.player.get("/v1/me/data");
    for secret in [&life.player.token, &life.code, "argon2", "whsec_"] {
        assert_absent(&reply.text, secret);
    }
    let data = reply.ok();
    let player = json!({"id": life.player.id, "name": NAME, "handle": HANDLE, "kind": "person"});
    assert_eq!(data["player"], player);
    assert!(data["password_set_at"].is_string() && data["known_networks"] == 1, "{data}");
    assert_eq!(column(&data["tokens"], "label"), json!([null, LABEL, null]));
    assert_eq!(column(&data["apps"], "client_id"), json!([CLIENT_ID]));
    assert_eq!(data["blocks"][0]["player"]["name"], "Eve");
    assert_eq!(column(&data["webhooks"], "url"), json!([life.hook.receiver.url]));
    assert_eq!(column(&data["deliveries"], "type"), json!(["test"]));
    assert_eq!(column(&data["games"], "id"), json!([life.hosted.id]));
}

#[test]
fn deletion_leaves_nothing_of_a_player_in_any_table_but_their_id() {
    let life = Life::lead();
    let (node, player) = (&life.node, &life.player);
    let traces =
        [NAME, HANDLE, LABEL, CLIENT_ID, "buddy.example", "argon2", &life.hook.receiver.url];
    let before = dump(node);
    assert!(traces.iter().all(|trace| before.contains(trace)), "{before}");

    player.delete("/v1/me").expect(204);
    let after = dump(node);
    for trace in traces.into_iter().chain(["zq-former"]) {
        assert_absent(&after, trace);
    }
    assert!(node.database().snapshot(&["guesses", "deliveries"]).is_empty());
    let owned = "SELECT table_name FROM information_schema.columns
        WHERE table_schema = 'public' AND column_name = 'player_id' AND table_name <> 'members'";
    for table in node.database().query(owned) {
        let table = text(&table["table_name"]);
        let left = format!("SELECT * FROM {table} WHERE player_id = '{}'", player.id);
        assert_eq!(node.database().query(&left).pop(), None, "in {table}");
    }

    assert_refused(player);
    sign_in(&node.anonymous(), HANDLE, NEW_PASSWORD).expect(401);
    recover(&node.anonymous(), HANDLE, &life.code).expect(401);
    make_account(&node.register("Newcomer"), HANDLE);
}

#[test]
fn deletion_resigns_games_in_play_and_gives_up_open_ones() {
    let node = Node::start();
    let [ada, ben] = ["Ada", "Ben"].map(|name| node.register(name));
    let playing = table(&[&ben, &ada], game());
    let joined = table(&[&ben, &ada], json!({"title": "dragonwood", "seats": 3}));
    let (invited, hosted) = (table(&[&ben], inviting(&ada)), table(&[&ada], game()));
    let stream = ada.stream("/v1/me/stream");
    ada.delete("/v1/me").expect(204);

    assert_eq!(stream.last().unwrap().data["reason"], "token_revoked");
    let over = playing.game();
    assert_eq!(over["status"], "finished");
    assert_eq!(column(&over["players"], "resigned"), json!([false, true]));
    assert_eq!(column(&joined.game()["players"], "id"), json!([ben.id]));
    assert_eq!(invited.game()["invited"], json!([]));
    assert_eq!(ben.get(&hosted.path("")).ok()["status"], "aborted");
    ben.post("/v1/games", inviting(&ada)).problem(400, "unknown_player");
}

#[test]
fn an_old_game_still_verifies_and_shows_a_deleted_player() {
    let node = Node::start();
    let [gone, ben] = [NAME, "Ben"].map(|name| node.register(name));
    let (old, nobody) = (table(&[&gone, &ben], game()), node.anonymous());
    ben.post(&old.path("/resign"), json!({})).ok();
    assert!(nobody.get(&old.path("/export")).text.contains(NAME));
    gone.delete("/v1/me").expect(204);

    let profile = format!("/v1/players/{}", gone.id);
    for path in [&old.path(""), &old.path("/export"), "/v1/games?status=finished", &profile] {
        let shown = nobody.get(path).text;
        assert!(shown.contains("Deleted player") && !shown.contains(NAME), "{path}: {shown}");
    }
    assert_eq!(nobody.get(&old.path("/audit")).ok()["ok"], true);
    let scratch = Scratch::new();
    let file = scratch.path().join("game.json");
    fs::write(&file, nobody.get(&old.path("/export")).text).unwrap();
    let verified = fogwood().arg("verify").arg(&file).output().unwrap();
    assert!(verified.status.success(), "{verified:?}");
}
