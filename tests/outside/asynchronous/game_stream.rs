//! A game's events, as they happen.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};

use serde_json::{Value, json};
use socket2::{Domain, Socket, Type};

use super::{TITLES, await_followers, events, list, other_device, resign, seq, settings};
use crate::harness::{Chooser, Client, Database, Message, Node, PATIENCE, Stream, Table};

fn end(reason: &str) -> Message {
    Message { id: None, event: Some("end".into()), data: json!({"type": "end", "reason": reason}) }
}

fn follow_from_head(client: &Client, table: &Table) -> Stream {
    client.stream(&table.path(&format!("/stream?after={}", seq(&table.game()))))
}

#[track_caller]
fn assert_next_action_arrives(table: &Table, streams: &mut [Stream]) {
    let answer = table.step(&mut Chooser::new(1)).unwrap();
    for stream in streams {
        assert_eq!(stream.next().unwrap().data["hash"], answer["event"]["hash"]);
    }
}

#[test]
fn a_stream_cut_anywhere_and_resumed_on_either_node_gives_each_event_once_in_order() {
    let node = Node::start();
    let nodes = [&node, &node.sibling()];
    for title in TITLES {
        let table = Table::seat(&node, settings(title, json!({})));
        let (mut chooser, mut heard) = (Chooser::new(2), Vec::<Message>::new());
        let resume = |chooser: &mut Chooser, heard: &[Message]| {
            let client = table.players[1].at(nodes[chooser.below(2) as usize]);
            match (heard.last().and_then(|last| last.id), chooser.below(2)) {
                (None, _) => client.stream(&table.path("/stream")),
                (Some(id), 0) => client.stream(&table.path(&format!("/stream?after={id}"))),
                // As a browser does, which asks for its first URL again.
                (Some(id), _) => client
                    .with_header("last-event-id", &id.to_string())
                    .stream(&table.path("/stream?after=0")),
            }
        };
        for _ in 0..25 {
            let stream = resume(&mut chooser, &heard);
            let unheard = seq(&table.step(&mut chooser).unwrap()["event"]) + 1 - heard.len() as u64;
            // Most often one, so that it also falls behind.
            let count = chooser.below(unheard as u32 + 1).min(1 + 9 * chooser.below(2));
            heard.extend(stream.take(count as usize));
        }
        let stream = resume(&mut chooser, &heard);
        resign(&table, 0);
        heard.extend(stream);

        assert_eq!(heard.pop(), Some(end("game_over")));
        let heard: Vec<_> = heard.iter().map(|it| (it.id, it.data["hash"].clone())).collect();
        let log = events(&table).into_iter().map(|it| (Some(seq(&it)), it["hash"].clone()));
        assert_eq!(heard, log.collect::<Vec<_>>());
    }
}

#[test]
fn past_the_end_a_stream_is_204_and_past_the_head_it_is_refused() {
    let node = Node::start();
    let table = Table::seat(&node, settings(TITLES[1], json!({})));
    let from = |id: &str| node.anonymous().with_header("last-event-id", id);
    let (path, beyond) = (table.path("/stream"), (seq(&table.game()) + 1).to_string());
    for id in [&beyond, "-1", "x"] {
        from(id).get(&path).problem(400, "invalid_header");
    }
    node.anonymous().get(&format!("{path}?after={beyond}")).problem(400, "invalid_query");

    let last = seq(&resign(&table, 0));
    let ids: Vec<_> = from(&(last - 1).to_string()).stream(&path).map(|it| it.id).collect();
    assert_eq!(ids, [Some(last), None]);
    from(&last.to_string()).get(&path).expect(204);
    node.anonymous().get(&format!("{path}?after={last}")).expect(204);
}

#[test]
fn each_follower_is_sent_only_what_they_may_know() {
    let node = Node::start();
    let table = Table::seat(&node, settings(TITLES[0], json!({})));
    let viewers = [table.players[0].clone(), table.players[1].clone(), node.anonymous()];
    let streams = viewers.each_ref().map(|viewer| viewer.stream(&table.path("/stream")));
    let mut chooser = Chooser::new(1);
    (0..12).for_each(|_| drop(table.step(&mut chooser)));
    for (seat, (viewer, stream)) in viewers.iter().zip(streams).enumerate() {
        let log = viewer.get(&table.path("/events")).ok()["events"].take();
        let heard: Vec<_> = stream.take(list(&log).len()).map(|message| message.data).collect();
        assert_eq!(heard, list(&log));
        let outcomes = heard.iter().flat_map(|event| list(&event["outcomes"]));
        let draws: Vec<_> = outcomes.filter(|outcome| outcome["type"] == "card_drawn").collect();
        assert!(draws.len() > 10);
        assert!(draws.iter().all(|draw| draw["card"].is_null() == (draw["seat"] != seat)));
    }
}

#[test]
fn a_browser_follows_a_private_game_with_its_token_in_a_header() {
    let node = Node::start();
    let more = json!({"visibility": "private", "auto_start": false});
    let table = Table::seat(&node, settings(TITLES[1], more));
    let (path, page) = (table.path("/stream"), "https://client.example");
    let preflight = node
        .anonymous()
        .with_header("origin", page)
        .with_header("access-control-request-method", "GET")
        .with_header("access-control-request-headers", "authorization,last-event-id")
        .send("OPTIONS", &path, "");
    assert_eq!(preflight.header("access-control-allow-origin"), Some("*"));
    assert!(preflight.header("access-control-allow-headers").unwrap().contains("authorization"));
    node.anonymous().get(&path).problem(404, "not_found");

    let guest = follow_from_head(&table.players[1].with_header("origin", page), &table);
    let invite = table.game()["invite"].take();
    let mut visitor =
        node.anonymous().stream(&format!("{path}?invite={}", invite.as_str().unwrap()));
    let head = seq(&table.game());
    assert!(visitor.any(|message| message.id == Some(head)));
    let start = table.players[0].post(&table.path("/start"), json!({})).ok();
    assert_eq!({ guest }.next().unwrap().id, Some(seq(&start)));
    let rest: Vec<_> = visitor.collect();
    assert_eq!(rest, [end("no_longer_visible")], "an invite shows a game only while it is open");
}

#[test]
fn revoking_a_token_ends_its_streams_on_every_node_and_no_others() {
    let node = Node::start();
    let (other, table) = (node.sibling(), Table::seat(&node, settings(TITLES[0], json!({}))));
    let lost = other_device(&table.players[0]);
    let ending = [&node, &other].map(|node| lost.at(node)).map(|lost| {
        let mut mine = lost.stream("/v1/me/stream");
        mine.next().unwrap();
        [follow_from_head(&lost, &table), mine]
    });
    let kept = follow_from_head(&table.players[0].at(&other), &table);
    lost.revoke();
    for stream in ending.into_iter().flatten() {
        assert_eq!(stream.collect::<Vec<_>>(), [end("token_revoked")]);
    }
    assert_next_action_arrives(&table, &mut [kept]);
}

#[test]
fn a_node_that_stops_says_so_in_a_last_message() {
    let mut node = Node::start();
    let table = Table::seat(&node, settings(TITLES[0], json!({})));
    let guest = &table.players[1];
    let streams = [follow_from_head(guest, &table), guest.stream("/v1/me/stream")];
    assert!(node.terminate().success());
    assert_eq!(streams.map(Iterator::last), [Some(end("restarting")), Some(end("restarting"))]);
}

#[test]
fn followers_hold_no_database_connections_and_are_forgotten_when_they_hang_up() {
    let node = Node::start();
    let table = Table::seat(&node, settings(TITLES[0], json!({})));
    let follow = |_| follow_from_head(&table.players[1], &table);
    let mut streams: Vec<_> = (0..100).map(follow).collect();
    await_followers(&node, 100);
    assert_next_action_arrives(&table, &mut streams);
    let sql = "SELECT pid FROM pg_stat_activity WHERE datname = current_database()";
    let connections = node.database().query(sql).len();
    assert!(connections < 25, "{connections}");
    drop(streams);
    await_followers(&node, 0);
}

#[test]
fn a_follower_loses_nothing_when_the_listening_connection_is_killed() {
    let node = Node::start();
    let (other, table) = (node.sibling(), Table::seat(&node, settings(TITLES[1], json!({}))));
    let mut streams = [follow_from_head(&table.players[1].at(&other), &table)];
    // After a quiet spell, a listener's latest statement is its check that it is still connected.
    let listeners = "FROM pg_stat_activity
        WHERE datname = current_database() AND (query LIKE 'LISTEN%' OR query = 'SELECT')";
    for _ in 0..3 {
        crate::harness::eventually("both nodes listen", || {
            (node.database().query(&format!("SELECT pid {listeners}")).len() == 2).then_some(())
        });
        node.database().query(&format!("SELECT pg_terminate_backend(pid, 5000) {listeners}"));
        assert_next_action_arrives(&table, &mut streams);
    }
}

#[test]
fn followers_catch_up_even_if_no_hint_is_ever_sent() {
    let database = Database::new();
    let mute = format!(
        "CREATE FUNCTION public.pg_notify(text, text) RETURNS void LANGUAGE sql AS '';
         ALTER DATABASE {} SET search_path = public, pg_catalog",
        database.name()
    );
    database.execute(&mute).unwrap();
    let node = Node::builder().database_url(database.url()).start();
    let (other, table) = (node.sibling(), Table::seat(&node, settings(TITLES[0], json!({}))));
    let guest = table.players[1].at(&other);
    let (game, mut mine) = (follow_from_head(&guest, &table), guest.stream("/v1/me/stream"));
    mine.next().unwrap();
    let last = seq(&resign(&table, 0));
    assert_eq!(game.map(|message| message.id).collect::<Vec<_>>(), [Some(last), None]);
    assert_eq!(mine.next().unwrap().data["type"], "game_over");
    table.players[1].revoke();
    assert_eq!(mine.next(), Some(end("token_revoked")));
}

/// Asks for a stream over a connection with next to no room for what it is sent.
fn narrow_connection(node: &Node, path: &str) -> TcpStream {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.set_recv_buffer_size(1024).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket.connect(&node.address().parse::<SocketAddr>().unwrap().into()).unwrap();
    let mut connection = TcpStream::from(socket);
    write!(connection, "GET {path} HTTP/1.1\r\nhost: fogwood\r\n\r\n").unwrap();
    connection
}

#[cfg(target_os = "linux")]
#[test]
fn a_reader_that_stops_reading_is_dropped_and_an_idle_one_is_kept_with_heartbeats() {
    let node = Node::start();
    let table = Table::seat(&node, settings(TITLES[1], json!({})));
    let path = table.path("/stream?narrate=true");
    let (_stuck, idle) = (narrow_connection(&node, &path), narrow_connection(&node, &path));
    await_followers(&node, 2);
    let mut chooser = Chooser::new(1);
    (0..30).for_each(|_| drop(table.step(&mut chooser)));

    let mut lines = BufReader::new(idle).lines().map(Result::unwrap);
    assert_eq!(lines.by_ref().filter(|line| line == ": heartbeat").take(2).count(), 2);
    await_followers(&node, 1);
    let last: Value = resign(&table, 0);
    assert!(lines.any(|line| line == format!("id: {}", seq(&last))));
}
