//! Connection strings, and databases that are not set up as the private one is.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::harness::{
    Chooser, Database, Node, Postgres, Scratch, Table, eventually, fogwood, postgres_program,
    succeed,
};

fn plays(node: &Node) {
    Table::seat(node, json!({"title": "dragonwood"})).step(&mut Chooser::new(1)).unwrap();
}

/// What a node said as it refused to start.
#[track_caller]
fn refusal(url: &str) -> String {
    let exit = Node::builder().database_url(url).try_start().err().expect("the node is refused");
    assert_eq!(exit.code, Some(2), "{exit:?}");
    exit.stderr
}

/// Another database on the same Postgres as `database`, made with these options.
fn create_beside(database: &Database, options: &str) -> String {
    let name = format!("{}_beside", database.name());
    database.execute(&format!("CREATE DATABASE {name} TEMPLATE template0 {options}")).unwrap();
    database.url().replace(&format!("/{}?", database.name()), &format!("/{name}?"))
}

#[test]
fn keywords_variables_and_a_password_file_work_as_in_psql() {
    let (scratch, mut postgres) = (Scratch::new(), Postgres::prepare(5433, &[]));
    let rules = "local all ada scram-sha-256\nlocal all all trust";
    fs::write(postgres.dir().join("pg_hba.conf"), rules).unwrap();
    postgres.resume();
    let (database, dir) = (Database::on(&postgres), postgres.dir().display().to_string());
    database.execute("CREATE USER ada SUPERUSER PASSWORD 'it''s a+b'").unwrap();
    let name = database.name();
    let pairs = format!(r"host='{dir}' port = 5433 dbname={name} user=ada password='it\'s a+b'");
    plays(&Node::builder().database_url(&pairs).start());

    let audit = |url: &str| {
        let mut command = fogwood();
        command.args(["audit", "--database-url", url]).env("PGHOST", &dir).env("PGPORT", "5433");
        command
    };
    succeed(&mut audit(&format!("postgresql://ada@/{name}?password=it's%20a+b")));
    succeed(audit("postgresql://ada@").env("PGDATABASE", name).env("PGPASSWORD", "it's a+b"));
    let file = scratch.path().join("pgpass");
    fs::write(&file, "*:5433:*:ada:it's a+b\n").unwrap();
    succeed(Command::new("chmod").arg("600").arg(&file));
    succeed(audit(&format!("dbname={name} user=ada")).env("PGPASSFILE", file));
}

#[test]
fn a_parameter_that_is_not_honoured_gets_a_warning_or_a_refusal() {
    let database = Database::new();
    let with = |parameters: &str| format!("{}&{parameters}", database.url());
    let url = with("channel_binding=require&application_name=fogwood&connect_timeout=30");
    let node = Node::builder().database_url(&url).start();
    eventually("the log has both warnings", || {
        node.stderr().contains("`application_name` is ignored").then_some(())
    });
    for said in [node.stderr(), String::from_utf8(node.run(&["audit"]).stderr).unwrap()] {
        assert!(said.contains("`channel_binding` is ignored"), "{said}");
        assert!(!said.contains("connect_timeout"), "{said}");
    }
    let named_as_the_first_release = "SELECT pid FROM pg_stat_activity
         WHERE datname = current_database() AND application_name = 'fogwood'";
    assert!(database.query(named_as_the_first_release).is_empty());

    for (parameters, reason) in [
        ("service=games", "service files"),
        ("gssencmode=require", "gssencmode"),
        ("target_session_attrs=standby", "since Fogwood writes"),
        ("connect_timeout=soon", "not a number"),
        ("port=1,2", "one for each host"),
        (&format!("host={}", ["/none"; 17].join(",")), "the limit is 16"),
    ] {
        let said = refusal(&with(parameters));
        assert!(said.contains(reason), "{parameters}: {said}");
    }
}

#[test]
fn of_several_hosts_a_node_uses_one_that_takes_writes_and_follows_a_failover() {
    let (gone, mut old) = (Scratch::new(), Postgres::start());
    let new = old.standby();
    let hosts = [gone.path().to_owned(), new.dir(), old.dir()].map(|it| it.display().to_string());
    let url = |hosts: &[String]| {
        let hosts = hosts.join(",");
        format!("host={hosts} user=fogwood dbname=postgres target_session_attrs=read-write")
    };
    let said = refusal(&url(&hosts[..2]));
    assert!(said.contains(&hosts[0]) && said.contains("it is a standby"), "{said}");
    let node = Node::builder().database_url(&url(&hosts)).start();
    let table = Table::seat(&node, json!({"title": "dragonwood"}));
    let psql = |sql: &str| {
        let mut psql = Command::new(postgres_program("psql"));
        psql.env_clear().args(["-At", "-c", sql, &new.url("postgres")]).output().unwrap().stdout
    };
    eventually("the standby has the game", || {
        (psql("SELECT status FROM listings") == b"playing\n").then_some(())
    });
    old.crash();
    assert_eq!(psql("SELECT pg_promote()"), b"t\n");

    let (player, body) = eventually("the node reads again", || {
        let is_back = table.players[0].get(&table.path("")).status == 200;
        is_back.then(|| table.next_move(&mut Chooser::new(1)))?
    });
    eventually("the node writes again", || {
        let reply = player.with_key("move").post(&table.path("/actions"), body.clone());
        (reply.status == 200).then_some(())
    });
}

#[test]
fn a_stricter_default_isolation_level_is_not_used() {
    let database = Database::new();
    let name = database.name();
    let strict = "default_transaction_isolation = 'repeatable read'";
    database.execute(&format!("ALTER DATABASE {name} SET {strict}")).unwrap();
    let node = Node::builder().database_url(database.url()).start();
    database
        .execute(
            "CREATE TABLE levels (level text);
             CREATE FUNCTION note_level() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                 INSERT INTO levels SELECT current_setting('transaction_isolation');
                 RETURN NULL;
             END $$;
             CREATE TRIGGER noted AFTER INSERT ON events EXECUTE FUNCTION note_level();
             CREATE TRIGGER noted AFTER INSERT ON players EXECUTE FUNCTION note_level()",
        )
        .unwrap();
    plays(&node);
    assert_eq!(
        database.query("SELECT DISTINCT * FROM levels"),
        [json!({"level": "read committed"})]
    );
}

#[test]
fn a_new_database_must_be_utf8_and_one_in_use_gets_a_warning() {
    let postgres = Postgres::start();
    let database = Database::on(&postgres);
    let said = refusal(&create_beside(&database, "ENCODING 'LATIN1' LOCALE 'C'"));
    assert!(said.contains("LATIN1") && said.contains("--encoding=UTF8"), "{said}");

    drop(Node::builder().database_url(database.url()).start());
    let relabel = "UPDATE pg_database SET encoding = pg_char_to_encoding('LATIN1')";
    database.execute(&format!("{relabel} WHERE datname = current_database()")).unwrap();
    let node = Node::builder().database_url(database.url()).start();
    plays(&node);
    eventually("the log warns", || node.stderr().contains("encoding is LATIN1").then_some(()));
}

#[test]
fn another_programs_sqlx_database_is_named_as_such_and_left_alone() {
    let database = Database::new();
    database
        .execute(
            "CREATE TABLE _sqlx_migrations (version bigint PRIMARY KEY, description text,
                 installed_on timestamptz, success boolean, checksum bytea, execution_time bigint);
             INSERT INTO _sqlx_migrations VALUES (1, 'create invoices', now(), true, 'sum', 0)",
        )
        .unwrap();
    for version in [1, 20_240_101_000_000_i64] {
        database.execute(&format!("UPDATE _sqlx_migrations SET version = {version}")).unwrap();
        let said = refusal(database.url());
        assert!(said.contains("another program") && said.contains("create invoices"), "{said}");
    }
    assert_eq!(
        database.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").len(),
        1
    );
}
