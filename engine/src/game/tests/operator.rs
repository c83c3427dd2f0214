use super::*;

#[test]
fn an_operator_aborts_a_game_that_is_open_or_in_play_but_not_one_that_is_over() {
    for mut game in [open(json!({})), playing(json!({}))] {
        let event = record(&mut game, Game::abort_by_operator).remove(0);
        let expected = json!({"type": "aborted", "reason": "expired", "by_operator": true});
        assert_eq!(json!(event.entry), expected);
        assert_eq!((game.status(), game.waiting_on()), (Status::Aborted, Seats::NONE));
        assert_eq!(code(game.abort_by_operator()), "game_over");
        let told = event.seen_by(Viewer::All).narrate(game.settings().title, &Names::new(|_| None));
        assert_eq!(told, ["The server's operator aborts the game."]);
    }
    let mut finished = playing(json!({}));
    record(&mut finished, |game| game.resign(BEN));
    assert_eq!(code(finished.abort_by_operator()), "game_over");
}

#[test]
fn of_all_aborts_only_an_operators_is_exported_in_format_2() {
    assert_eq!(export(json!({}), Game::expire)["format"], "fogwood-game/1");
    assert_eq!(export(json!({}), |game| game.abort(HOST))["format"], "fogwood-game/1");
    for settings in [json!({}), json!({"bots": ["greedy"]})] {
        assert_needs_format_2(export(settings, Game::abort_by_operator));
    }
}

#[test]
fn an_operators_abort_is_written_in_one_way() {
    let genuine = export(json!({"bots": ["greedy"]}), Game::abort_by_operator);
    for (field, value) in
        [("by_operator", json!(false)), ("reason", json!("host")), ("caused_by", json!(HOST))]
    {
        let mut changed = genuine.clone();
        changed["events"][4][field] = value;
        assert_eq!(failures(&changed)[0].0, Check::Rules, "{field}");
    }
}
