//! Receivers that are gone, overloaded or silent, and what chat services ask of a sender.

use std::net::TcpListener;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::receiver::{ALLOW_PRIVATE, Hook, Receiver, SILENCE, node_with_webhooks};
use super::{TITLES, column, list, millis, now, settings};
use crate::harness::{Client, Node, Table, eventually};

/// Causes one notice to `player`, and gives its game's id.
fn notify(player: &Client) -> String {
    Table::of(vec![player.clone()], settings(TITLES[0], json!({"bots": ["random"]}))).id
}

fn listed(player: &Client) -> Value {
    player.get("/v1/me/webhooks").ok()["webhooks"][0].take()
}

#[test]
fn a_410_disables_a_webhook_until_its_owner_enables_it() {
    let node = node_with_webhooks();
    let ada = node.register("Ada");
    let hook = Hook::add(&ada);
    assert_eq!(listed(&ada)["disabled"], false);
    hook.receiver.answer_with(410);
    notify(&ada);
    hook.expect("your_turn");
    assert_eq!(hook.latest_when(|it| it["status"] == "failed")["last_status"], 410);
    assert_eq!(listed(&ada)["disabled"], true);
    assert_eq!(listed(&ada)["disabled_reason"], "the receiver answered 410 Gone");

    hook.receiver.answer_with(204);
    let test = hook.test();
    let unsent = hook.latest_when(|it| it["id"] == test && it["status"] == "failed");
    assert_eq!(unsent["last_error"], "the webhook is disabled");
    // By the time that another webhook is added, the node has read the player's list again.
    let other = Hook::add(&ada);
    notify(&ada);
    other.expect("your_turn");
    assert_eq!(column(&hook.deliveries(), "attempts"), json!([0, 1]));

    let enabled = ada.post(&format!("{}/enable", hook.path), json!({})).ok();
    assert_eq!((&enabled["disabled"], &enabled), (&json!(false), &listed(&ada)));
    let game = notify(&ada);
    assert_eq!(hook.expect("your_turn")["game"]["id"], game);
}

#[test]
fn a_webhook_is_disabled_after_three_days_of_nothing_but_failures() {
    let node = node_with_webhooks();
    for (days, failures, recovers, disabled) in
        [(4, 11, false, true), (2, 500, false, false), (4, 1, false, false), (4, 11, true, false)]
    {
        let ada = node.register("Ada");
        let hook = Hook::add(&ada);
        let history = format!(
            "UPDATE channels SET failures = {failures}, failing_since = now() - interval '{days} days'
             WHERE player_id = '{}'",
            ada.id
        );
        node.database().execute(&history).unwrap();
        for status in recovers.then_some(204).into_iter().chain([500]) {
            hook.receiver.answer_with(status);
            hook.test();
            hook.latest_when(|it| it["last_status"] == status);
        }
        assert_eq!(listed(&ada)["disabled"], disabled, "{days} days, {failures} failures");
    }
}

#[test]
fn retry_after_puts_off_all_of_a_webhooks_notices_for_up_to_a_day() {
    let node = node_with_webhooks();
    let (start, date) = (now(), SystemTime::now() + Duration::from_secs(7200));
    let date = httpdate::fmt_http_date(date);
    let cases = [(429, "600", 600), (503, &date, 7200), (429, "99999999999", 86_400)];
    let paused = cases.map(|(status, retry_after, seconds)| {
        let ada = node.register("Ada");
        let hook = Hook::add(&ada);
        hook.receiver.ask_to_wait(status, retry_after);
        notify(&ada);
        hook.latest_when(|it| it["last_status"] == status);
        notify(&ada);
        (hook, seconds * 1000)
    });
    for (hook, pause) in paused {
        hook.latest_when(|it| millis(&it["next_attempt_at"]) > now());
        let deliveries = hook.deliveries();
        assert_eq!(column(&deliveries, "attempts"), json!([0, 1]));
        for delivery in list(&deliveries) {
            let from = millis(&delivery["next_attempt_at"]) - pause;
            assert!((start - 2000..now() + 2000).contains(&from), "{delivery}");
        }
    }
}

#[test]
fn a_notice_is_delivered_once_the_pause_is_over() {
    let node = node_with_webhooks();
    let hook = Hook::add(&node.register("Ada"));
    hook.receiver.ask_to_wait(429, "4");
    hook.test();
    let first = hook.next();
    hook.receiver.answer_with(204);
    assert!(hook.next().at - first.at >= Duration::from_secs(4));
    hook.latest_when(|it| it["status"] == "delivered");
}

#[test]
fn a_slack_channel_gets_a_message_a_second_from_all_its_webhooks_and_nodes() {
    let node = node_with_webhooks();
    let other = Node::builder().database_url(node.database().url()).flags(&ALLOW_PRIVATE).start();
    let channel = Receiver::start();
    let players = [node.register("Ada"), other.register("Bo")];
    for player in &players {
        player.post("/v1/me/webhooks", json!({"url": channel.url, "format": "slack"})).expect(201);
    }
    players.iter().cycle().take(6).for_each(|player| drop(notify(player)));
    let times = [(); 6].map(|()| channel.next().at);
    // One second is left out, for a first message that was slow on its way.
    assert!(times[5] - times[0] >= Duration::from_secs(4), "{times:?}");
}

#[test]
fn a_notice_that_waits_for_its_turn_is_not_sent_once_the_webhook_is_disabled() {
    let node = node_with_webhooks();
    let ada = node.register("Ada");
    let hook = Hook::with(&ada, json!({"format": "slack"}));
    hook.receiver.answer_with(410);
    for _ in 0..2 {
        notify(&ada);
    }
    // A delivery that is queued before the 410 fails, and one after it is never queued.
    let attempts = eventually("none is pending", || {
        let deliveries = hook.deliveries();
        let over = list(&deliveries).iter().all(|it| it["status"] == "failed");
        over.then(|| {
            list(&deliveries).iter().map(|it| it["attempts"].as_u64().unwrap()).sum::<u64>()
        })
    });
    assert_eq!(attempts, 1);
}

#[test]
fn discord_is_asked_to_report_failures_by_a_user_agent_in_its_own_form() {
    let url = ["--public-url", "https://fogwood.example/"];
    let node = Node::builder().flags(&ALLOW_PRIVATE).flags(&url).start();
    let version = env!("CARGO_PKG_VERSION");
    let bot = format!("DiscordBot (https://fogwood.example, {version}) Fogwood");
    for (format, query, path, agent) in [
        ("discord", "", "/hook?wait=true", &bot),
        ("discord", "?wait=false&thread_id=7", "/hook?thread_id=7&wait=true", &bot),
        ("json", "?wait=false", "/hook?wait=false", &format!("Fogwood/{version}")),
    ] {
        let (ada, mut receiver) = (node.register("Ada"), Receiver::start());
        receiver.url += query;
        let added = ada.post("/v1/me/webhooks", json!({"url": receiver.url, "format": format}));
        let hook = Hook::existing(&ada, &added.expect(201), receiver);
        hook.test();
        let post = hook.next();
        assert_eq!((post.path.as_str(), &post.headers["user-agent"]), (path, agent));
    }
}

#[test]
fn a_silent_receiver_has_fifteen_seconds_and_then_queues_apart_until_it_answers() {
    let node = Node::builder().flags(&ALLOW_PRIVATE).undistributed().start();
    let ada = node.register("Ada");
    let hook = Hook::add(&ada);
    hook.receiver.answer_with(SILENCE);
    let start = now();
    hook.test();
    hook.next();
    hook.receiver.answer_with(204);
    // Notes the queue that each job ends in.
    node.database().execute("CREATE TABLE ended (kind text)").unwrap();
    node.database()
        .set_trigger("AFTER DELETE ON jobs FOR EACH ROW", "INSERT INTO ended VALUES (OLD.kind)");
    let failed = hook.latest_when(|it| it["last_error"].is_string());
    assert!(now() - start >= 15_000);
    assert_eq!(failed["last_error"], "timed out after 15 seconds");

    let ended = |nth| node.database().query("SELECT kind FROM ended").into_iter().nth(nth);
    assert_eq!(eventually("the retry is done", || ended(0))["kind"], "slow_delivery");
    hook.test();
    assert_eq!(eventually("the next is done", || ended(1))["kind"], "delivery");
}

/// Causes a notice to each of `count` new webhooks. They are added in SQL, and to one player, since
/// each request to add one takes half a second.
fn notify_many(node: &Node, url: &str, count: usize) {
    let player = node.register("Many");
    let add = format!(
        "INSERT INTO channels (id, player_id, address, format, secret)
         SELECT gen_random_uuid(), '{}', '{url}', 'json', 'secret' FROM generate_series(1, {count})",
        player.id
    );
    node.database().execute(&add).unwrap();
    notify(&player);
}

fn count_deliveries(node: &Node, condition: &str) -> usize {
    node.database().query(&format!("SELECT id FROM deliveries WHERE {condition}")).len()
}

#[test]
fn a_notice_arrives_while_hundreds_of_silent_receivers_are_being_waited_for() {
    let node = node_with_webhooks();
    let (ada, silent) = (node.register("Ada"), TcpListener::bind("127.0.0.1:0").unwrap());
    let hook = Hook::add(&ada);
    // As many as 26 accounts can have.
    notify_many(&node, &format!("http://{}/", silent.local_addr().unwrap()), 260);
    let tried = || count_deliveries(&node, "attempts > 0");
    eventually("each has an attempt", || (tried() == 260).then_some(()));

    notify(&ada);
    hook.expect("your_turn");
    assert!(count_deliveries(&node, "last_error IS NOT NULL") < 260, "it waited for them all");
}

#[test]
fn a_burst_of_notices_gets_through_a_slow_database() {
    let (node, receiver) = (node_with_webhooks(), Receiver::start());
    // The burst then takes longer than any one statement may.
    node.database().set_trigger("AFTER INSERT ON deliveries", "PERFORM pg_sleep(0.5)");
    notify_many(&node, &receiver.url, 20);
    eventually("all are delivered", || (count_deliveries(&node, "delivered") == 20).then_some(()));
    assert_eq!(count_deliveries(&node, "attempts > 1"), 0);
}

#[test]
fn a_full_backlog_loses_its_oldest_notices() {
    let node = node_with_webhooks();
    let ada = node.register("Ada");
    let hook = Hook::add(&ada);
    hook.receiver.ask_to_wait(503, "3600");
    notify(&ada);
    let oldest = hook.latest_when(|it| it["last_status"] == 503);
    let fill = "INSERT INTO jobs (subject, slot, kind, owner, payload, due_at)
        SELECT subject, id, 'slow_delivery', owner,
            jsonb_set(payload::jsonb, '{id}', to_jsonb(id)), now() + interval '1 hour'
        FROM jobs, (SELECT gen_random_uuid() AS id FROM generate_series(1, 2050)) copies";
    node.database().execute(fill).unwrap();

    eventually("the backlog is trimmed", || {
        hook.test();
        (node.metric("webhook_notices_dropped_total") == 52).then_some(())
    });
    assert_eq!(node.database().query("SELECT count(*) FROM jobs")[0]["count"], 2000);
    let fate = format!(
        "SELECT last_error FROM deliveries WHERE id = '{}'",
        oldest["id"].as_str().unwrap()
    );
    eventually("the oldest is given up", || {
        (node.database().query(&fate)[0]["last_error"] == "too many notices were pending")
            .then_some(())
    });
}
