//! Profiles, finding players by handle, and programs.

use serde_json::json;

use super::*;
use crate::harness::eventually;

fn find(node: &Node, query: &str, field: &str) -> Value {
    column(&node.anonymous().get(&format!("/v1/players?{query}")).ok()["players"], field)
}

fn register_bot(node: &Node, name: &str) -> Client {
    let made =
        node.anonymous().post("/v1/players", json!({"name": name, "kind": "bot"})).expect(201);
    let mut bot = node.anonymous().with_token(text(&made["token"]));
    bot.id = text(&made["id"]).to_owned();
    bot
}

#[test]
fn a_profile_is_public_and_counts_only_finished_public_games() {
    let node = Node::start();
    let [ada, ben] = ["Ada", "Ben"].map(|name| node.register(name));
    make_account(&ada, "ada");
    let private = json!({"title": "dragonwood", "visibility": "private"});
    for (settings, loser) in [(game(), &ben), (game(), &ben), (game(), &ada), (private, &ben)] {
        loser.post(&table(&[&ada, &ben], settings).path("/resign"), json!({})).ok();
    }
    table(&[&ada, &ben], game());
    ada.post(&table(&[&ada], game()).path("/abort"), json!({})).ok();

    let profile = node.anonymous().get(&format!("/v1/players/{}", ada.id)).ok();
    assert_eq!(["name", "handle", "kind"].map(|it| text(&profile[it])), ["Ada", "ada", "person"]);
    let tallies = profile["games"].as_array().unwrap();
    assert!(tallies.contains(&json!({"title": "dragonwood", "played": 3, "won": 2})), "{profile}");
    assert!(tallies.contains(&json!({"title": "adventure_land", "played": 0, "won": 0})));
    for id in [MISSING, "ada"] {
        node.anonymous().get(&format!("/v1/players/{id}")).problem(404, "not_found");
    }
}

#[test]
fn players_are_found_by_two_or_more_letters_of_their_handle() {
    let node = Node::start();
    for handle in ["adam", "ada", "a_dam"] {
        make_account(&node.register("Someone"), handle);
    }
    node.register("Adam the guest");
    assert_eq!(find(&node, "handle=AD", "handle"), json!(["ada", "adam"]));
    assert_eq!(find(&node, "handle=a_", "handle"), json!(["a_dam"]));
    assert_eq!(find(&node, "handle=dam", "handle"), json!([]));
    for query in ["handle=a", "handle=a%25", "kind=person", "online=true", "handle=ad&kind=bot"] {
        node.anonymous().get(&format!("/v1/players?{query}")).problem(400, "invalid_query");
    }
}

#[test]
fn a_program_shows_as_one_when_invited_and_when_seated() {
    let node = Node::start();
    let (ada, bot) = (node.register("Ada"), register_bot(&node, "Deep Fog"));
    let challenge = table(&[&ada], inviting(&bot));
    assert_eq!(column(&challenge.game()["invited"], "kind"), json!(["bot"]));
    let joined = bot.post(&challenge.path("/join"), json!({})).ok();
    let listed = node.anonymous().get("/v1/games").ok()["games"][0].take();
    for game in [joined, listed] {
        assert_eq!(column(&game["players"], "kind"), json!(["person", "bot"]));
    }
}

#[test]
fn a_program_is_online_on_every_node_for_as_long_as_it_holds_its_stream() {
    let node = Node::start();
    let other = node.sibling();
    let (bot, _idle) = (register_bot(&node, "Awake"), register_bot(&node, "Asleep"));
    let streams = [&bot, &node.register("Ada")].map(|player| player.stream("/v1/me/stream"));
    let online = || find(&other, "kind=bot&online=true", "name");
    assert_eq!(online(), json!(["Awake"]));
    assert_eq!(find(&other, "kind=bot&online=false", "name"), json!(["Asleep"]));
    assert_eq!(find(&other, "kind=bot", "name"), json!(["Awake", "Asleep"]));
    assert_eq!(node.database().query("SELECT player_id FROM presence").len(), 1);

    let pass_time = || node.database().execute("UPDATE presence SET until = now()").unwrap();
    pass_time();
    eventually("its node renews it", || (online() == json!(["Awake"])).then_some(()));
    drop(streams);
    eventually("the streams are gone", || (node.metric("followers") == 0).then_some(()));
    pass_time();
    eventually("it is offline", || (online() == json!([])).then_some(()));
}
