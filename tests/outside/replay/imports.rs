//! Games from files: they can be studied, and are never taken for this server's.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::{export, import, played, review, table_of};
use crate::asynchronous::{TITLES, column, events, list, seq};
use crate::harness::{DOCUMENT, Node, Table, eventually};
use crate::record::forge;

const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen");

fn frozen(name: &str) -> Value {
    serde_json::from_slice(&fs::read(format!("{FROZEN}/{name}.json")).unwrap()).unwrap()
}

#[test]
fn an_import_reads_like_its_original_and_keeps_its_own_signature() {
    let (home, node) = (Node::start(), Node::start());
    let ada = node.register("Ada");
    for title in TITLES {
        let original = played(&home, title, json!({}), 4);
        let (file, theirs) = (export(&original), home.anonymous());
        let table = import(&ada, &file);
        let game = table.game();
        let origin = json!({"id": original.id, "signer": file["receipt"]["key"], "trusted": false});
        assert_eq!((&game["imported"], &game["host"]), (&origin, &json!(ada.id)));
        assert_eq!(column(&game["players"], "name"), json!(["Player 0", "Player 1"]));
        for route in [
            "/events?narrate=true",
            "/replay?at=5&as=1&include=actions&narrate=true",
            "/picture?at=4&as=all",
            "/scores",
            "/luck",
            "/audit",
            "/receipt",
            "/export",
        ] {
            let [here, there] = [ada.get(&table.path(route)), theirs.get(&original.path(route))];
            assert_eq!(here.ok(), there.ok(), "{route}");
        }
        assert_eq!(review(&table), review(&original));

        let stream = ada.stream(&table.path("/stream?include=game,actions,receipt"));
        let sent = Vec::from_iter(stream.filter(|it| it.id.is_some()).map(|it| it.data));
        assert_eq!(sent.len() as u64, seq(&game) + 1);
        assert!(sent.iter().all(|it| it["game"]["id"] == table.id));
        let receipts = Vec::from_iter(sent.iter().filter_map(|it| it.get("receipt")));
        assert_eq!(receipts, [&file["receipt"]]);

        let fork = ada.post(&table.path("/fork"), json!({"at": 5, "seat": 1})).expect(201);
        assert_eq!([&fork["fork_of"], &fork["visibility"]], [&table.id, "private"]);
        assert!(fork["imported"].is_null());
    }
}

#[test]
fn every_frozen_game_can_be_imported_and_streamed() {
    let node = Node::start();
    let ada = node.register("Ada");
    let files = fs::read_dir(FROZEN).unwrap().map(|entry| entry.unwrap().path());
    let mut ids = Vec::new();
    for file in files.filter(|file| file.is_file()).map(|file| fs::read(file).unwrap()) {
        let table = table_of(&ada.send("POST", "/v1/imports", &file).expect(201), &ada);
        assert_eq!(export(&table), serde_json::from_slice::<Value>(&file).unwrap());
        let after = seq(&table.game()).saturating_sub(5);
        let stream = ada.stream(&table.path(&format!("/stream?include=game&after={after}")));
        assert_eq!(stream.last().unwrap().data["reason"], "game_over");
        ids.insert(0, table.id);
    }
    assert!(ids.len() > 10);
    assert_eq!(column(&ada.get("/v1/imports").ok()["imports"], "id"), json!(ids));
}

#[test]
fn a_file_is_the_same_import_however_it_was_saved() {
    let node = Node::start();
    let (ada, file) = (node.register("Ada"), frozen("dragonwood-house-forfeit"));
    let windows = format!("\u{feff}{file:#}\n").replace('\n', "\r\n");
    let respelt = file.to_string().replace("Z\"", "0000+00:00\"");
    let saved: [Vec<u8>; _] = [
        respelt.into(),
        format!("[{file}]").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into(),
        (file.to_string() + &" ".repeat((32 << 20) - file.to_string().len())).into(),
    ];
    let [first, rest @ ..] = saved.map(|it| ada.send("POST", "/v1/imports", it).expect(201));
    assert!(rest.iter().all(|game| *game == first));
    assert_eq!(export(&table_of(&first, &ada)), file);
}

#[test]
fn a_file_that_does_not_verify_is_refused_with_its_cause() {
    let node = Node::start();
    let (ada, file) = (node.register("Ada"), frozen("dragonwood-house-forfeit"));
    let changed = |pointer: &str, value: Value| {
        let mut file = file.clone();
        *file.pointer_mut(pointer).unwrap() = value;
        file
    };
    let unfinished = forge(changed("/events", json!(list(&file["events"])[..5])));
    for (body, cause) in [
        (changed("/events/4/by", json!("bot")).to_string(), ".events[4]"),
        (changed("/seed", json!("0".repeat(64))).to_string(), "seed"),
        (changed("/receipt/seq", json!(1)).to_string(), "signature"),
        (changed("/format", json!("fogwood-game/9")).to_string(), "a newer one may"),
        (unfinished.to_string(), "does not verify"),
        (format!("{file}\n{file}"), "an import is one game"),
        (file.to_string()[..999].to_owned(), "cut off"),
        (String::new(), "empty"),
    ] {
        let problem = ada.send("POST", "/v1/imports", body).problem(422, "invalid_export");
        assert!(problem["detail"].as_str().unwrap().contains(cause), "{cause}: {problem}");
    }
    ada.send("POST", "/v1/imports", " ".repeat((32 << 20) + 1)).problem(413, "too_large");
    assert_eq!(ada.get("/v1/imports").ok()["imports"], json!([]));
}

#[test]
fn an_import_cannot_pose_as_a_game_or_a_player_and_counts_for_nothing() {
    let node = Node::start();
    let (real, mallory) = (played(&node, "dragonwood", json!({}), 2), node.register("Mallory"));
    let victim = &real.players[0];
    let seen = || {
        let profile = |id: &str| format!("/v1/players/{id}");
        let own = [real.path(""), real.path("/export"), profile(&victim.id), profile(&mallory.id)];
        let paths = own.into_iter().chain(["/v1/games", "/v1/me/games"].map(String::from));
        let paths = paths.chain([profile(&victim.id) + "/export"]);
        Vec::from_iter(paths.flat_map(|path| [victim, &mallory].map(|it| it.get(&path).text)))
    };
    let (before, mut file) = (seen(), export(&real));
    assert_eq!(import(&mallory, &file).game()["imported"]["trusted"], true);
    file["events"][0]["at"] = "2020-01-01T00:00:00.000Z".into();
    file["players"] = json!([{"id": victim.id, "name": "a\0b"}]);
    let table = import(&mallory, &forge(file));

    let game = table.game();
    assert!(table.id != real.id && game["imported"]["trusted"] == false);
    assert_eq!(column(&game["players"], "id"), json!([null, null]));
    assert_eq!(column(&game["players"], "name"), json!(["Unnamed player", "Unnamed player"]));
    assert!(!mallory.get(&table.path("/events?narrate=true")).text.contains("Player 0"));
    for outsider in [victim, &node.anonymous()] {
        outsider.get(&table.path("")).problem(404, "not_found");
    }
    assert_eq!(seen(), before);
    // Not even the operator's command signs what was imported.
    let written = node.run(&["export", &table.id]).stdout;
    assert_eq!(serde_json::from_slice::<Value>(&written).unwrap(), export(&table));
    for command in ["rebuild", "abort"] {
        assert_eq!(node.run(&[command, &table.id]).status.code(), Some(2), "{command}");
    }
    assert!(node.run(&["audit"]).status.success());
}

#[test]
fn every_write_to_an_import_is_refused() {
    let node = Node::start();
    let original = played(&node, "dragonwood", json!({}), 2);
    let (ada, table) = (&original.players[0], import(&original.players[0], &export(&original)));
    let stored = || node.database().snapshot(&["games", "events", "messages", "imports", "jobs"]);
    let (before, mut tried) = ((stored(), events(&table)), 0);
    for (path, item) in DOCUMENT["paths"].as_object().unwrap() {
        let Some(route) = path.strip_prefix("/v1/games/{id}") else { continue };
        let methods = item.as_object().unwrap().keys().filter(|method| *method != "get");
        for method in methods.filter(|_| !["/fork", "/share"].contains(&route)) {
            let body = match (route, method.as_str()) {
                (_, "delete") => String::new(),
                ("/actions", _) => json!({"action": {"type": "reload"}}).to_string(),
                ("/messages", _) => json!({"text": "Hello"}).to_string(),
                ("/orders", _) => json!({"actions": []}).to_string(),
                ("/entropy", _) => json!({"entropy": "x"}).to_string(),
                ("/reserve", _) => json!({"player": original.players[1].id}).to_string(),
                _ => String::new(),
            };
            let path = table.path(&route.replace("{message_id}", "1"));
            let reply = ada.send(&method.to_uppercase(), &path, body);
            assert_eq!(reply.body["code"], "game_imported", "{method} {route}: {}", reply.text);
            tried += 1;
        }
    }
    assert!(tried > 12 && (stored(), events(&table)) == before);
}

#[test]
fn an_import_goes_with_its_link_and_its_review_when_it_or_its_importer_is_deleted() {
    let node = Node::start();
    let (ada, file) = (node.register("Ada"), frozen("dragonwood-house-claim"));
    let deletions: [fn(&Table) -> String; _] =
        [|table| format!("/v1/imports/{}", table.id), |_| "/v1/me".to_owned()];
    for deletion in deletions {
        let table = import(&ada, &file);
        let invite = ada.post(&table.path("/share"), json!({})).ok()["invite"].take();
        let link = table.path(&format!("?invite={}", invite.as_str().unwrap()));
        node.anonymous().get(&link).ok();
        review(&table);
        let data = ada.get("/v1/me/data").ok();
        assert_eq!([&data["imports"][0]["id"], &data["shares"][0]], [&table.id; 2]);

        ada.delete(&deletion(&table)).expect(204);
        node.anonymous().get(&link).problem(404, "not_found");
        assert_eq!(node.database().snapshot(&["imports", "shares", "reviews"]), [] as [Value; 0]);
    }
}

#[test]
fn each_player_has_a_quota_which_a_deletion_frees() {
    let node = Node::builder().rate_limited().start();
    let (ada, ben) = (node.register("Ada"), node.register("Ben"));
    let [one, another] = ["dragonwood-house-claim", "dragonwood-house-expired"].map(frozen);
    let table = import(&ada, &one);
    let copy = |count: u32, export: &str| {
        let sql = format!(
            "DELETE FROM imports WHERE signature = '';
             INSERT INTO imports SELECT gen_random_uuid(), player_id, '', summary, names, {export}
             FROM imports, generate_series(1, {count}) WHERE player_id = '{}'",
            ada.id
        );
        node.database().execute(&sql).unwrap();
    };
    let refusal = || ada.post("/v1/imports", another.clone()).problem(429, "quota_exceeded");
    copy(64, "repeat('x', 1 << 20)");
    assert!(refusal()["detail"].as_str().unwrap().contains("64 MiB"));
    copy(99, "export");
    assert!(refusal()["detail"].as_str().unwrap().contains("100 imports"));
    assert_eq!(import(&ada, &one).id, table.id);
    import(&ben, &another);
    ada.delete(&format!("/v1/imports/{}", table.id)).expect(204);
    import(&ada, &another);
}

#[test]
fn a_node_takes_only_a_few_large_files_at_once_and_they_hold_up_no_small_one() {
    let node = Node::start();
    let uploads = [(); 5].map(|()| {
        let head = format!(
            "POST /v1/imports HTTP/1.1\r\nHost: fogwood\r\nAuthorization: Bearer {}\r\n\
             Content-Length: 30000000\r\n\r\n",
            node.register("Slow").token
        );
        let mut socket = TcpStream::connect(node.address()).unwrap();
        socket.write_all(head.as_bytes()).unwrap();
        socket.set_nonblocking(true).unwrap();
        socket
    });
    let answer = eventually("one is answered", || {
        let mut start = [0; 12];
        uploads.iter().any(|mut socket| socket.read(&mut start).is_ok()).then_some(start)
    });
    assert_eq!(&answer, b"HTTP/1.1 503");

    let (ada, file) = (node.register("Ada"), frozen("dragonwood-house-forfeit"));
    import(&ada, &file);
    drop(uploads);
    let large = file.to_string() + &" ".repeat(1 << 20);
    eventually("a place is free", || {
        ada.try_send("POST", "/v1/imports", large.as_bytes()).ok().filter(|it| it.status == 201)
    });
}
