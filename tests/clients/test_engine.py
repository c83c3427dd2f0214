"""The Python package `fogwood`: it plays and refuses as the server does."""

import copy
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

import httpx
import pytest
from fogwood import Game, Refusal

from harness import SEED, TITLES, Json, Player, simulate

SETTINGS = [
    {"title": "dragonwood"},
    {"title": "dragonwood", "seats": 3, "ruleset": "rulebook", "options": {"dragon_spell": True}},
    {"title": "adventure_land", "first_seat": 1},
    {"title": "adventure_land", "seats": 4, "ruleset": "rulebook", "options": {"adventure": "magnificent"}},
]
each_setting = pytest.mark.parametrize("settings", SETTINGS, ids=lambda it: f"{it['title']}-{len(it)}")


def sit_down(http: httpx.Client, settings: Json) -> tuple[str, list[Player]]:
    """Start a seeded game on the server, and return its path and its players by seat."""
    players = [Player(http, f"Seat {seat}") for seat in range(settings.get("seats", 2))]
    path = players[0].create(**settings)
    for player in players[1:]:
        player.post(f"{path}/join")
    return path, players


def decisions(game: Game) -> Iterator[tuple[int, Json]]:
    """Each seat to act and its action, for the caller to apply. Some are random, to reach odd corners."""
    chance = Random(1)
    while not game.is_over:
        seat = chance.choice(game.waiting_on)
        bot = "random" if chance.random() < 0.2 else "greedy"
        yield seat, game.bot_action(bot, seat, chance.getrandbits(256))


def refusal(call: Callable[..., object], *args: Any, **keywords: Any) -> Refusal:
    with pytest.raises(Refusal) as caught:
        call(*args, **keywords)
    return caught.value


@each_setting
def test_a_seeded_game_equals_the_servers_game_with_that_seed(http: httpx.Client, settings: Json) -> None:
    (path, players), game = sit_down(http, settings), Game(**settings, seed=SEED)
    outcomes = []
    for seat, action in decisions(game):
        assert game.results is None
        assert game.legal_actions(seat) == players[seat].get(f"{path}/actions")["actions"]
        outcomes.append(game.apply(seat, action))
        served = players[seat].post(f"{path}/actions", action=action)["game"]
        assert (game.view(seat), game.waiting_on) == (served["state"], served["waiting_on"])
    assert game.results == served["results"]
    assert game.scores == [result["score"] for result in served["results"]]
    events = http.get(f"{path}/export").json()["events"]
    assert outcomes == [event["outcomes"] for event in events if event["type"] == "acted"]


@each_setting
def test_a_game_from_a_view_agrees_with_what_was_served(http: httpx.Client, settings: Json) -> None:
    (path, players), real = sit_down(http, settings), Game(**settings, seed=SEED)
    for number, (seat, action) in enumerate(decisions(real)):
        # The seat that decides, and each of the other viewers in turn.
        for viewer in {seat, [*range(len(players)), None][number % (len(players) + 1)]}:
            served = http.get(path).json() if viewer is None else players[viewer].get(path)
            guess = Game.from_view(served, number)
            assert (guess.view(viewer), guess.waiting_on) == (served["state"], served["waiting_on"])
            # The document lacks no public fact, and the guess has no secret of the real game.
            assert guess.view("all") == real.copy().redeal(viewer, number).view("all")
            if viewer is not None:
                assert guess.legal_actions(viewer) == real.legal_actions(viewer)
        real.apply(seat, action)
        players[seat].post(f"{path}/actions", action=action)
    ended = Game.from_view(http.get(path).json())
    assert (ended.is_over, ended.results, ended.view()) == (True, real.results, real.view())


def test_a_document_with_no_possible_table_is_refused(http: httpx.Client) -> None:
    host = Player(http, "Host")
    assert refusal(Game.from_view, host.get(host.create("dragonwood"))).code == "not_started"
    served = host.get(host.create("dragonwood", first_seat=0, bots=["greedy"]))
    assert refusal(Game.from_view, served["state"]).code == "invalid_field"
    served["state"]["landscape"] = ["blue_dragon"] * 5
    assert refusal(Game.from_view, served).code == "invalid_field"


def capture(target: str, *cards: str) -> Json:
    return {"type": "capture", "target": target, "attack": "strike", "cards": list(cards), "use": []}


def test_an_action_is_refused_with_the_servers_code_and_changes_nothing(http: httpx.Client) -> None:
    dragonwood = Game("dragonwood", seed=SEED, first_seat=0).view("all")
    target, (own, rivals) = dragonwood["landscape"][0], (it["hand"] for it in dragonwood["players"])
    cases: list[tuple[str, int, Any, str]] = [
        ("dragonwood", 1, {"type": "reload"}, "not_your_turn"),
        ("dragonwood", 0, capture(target, rivals[0]), "card_not_in_hand"),
        ("dragonwood", 0, capture(target, own[0], own[0]), "duplicate_card"),
        ("dragonwood", 0, capture(target), "no_cards"),
        ("dragonwood", 0, {"type": "reload", "twice": True}, "invalid_field"),
        ("dragonwood", 0, {"type": "end_turn"}, "invalid_field"),
        ("dragonwood", 0, "reload", "invalid_field"),
        ("adventure_land", 0, {"type": "end_turn"}, "must_move"),
        ("adventure_land", 0, {"type": "give_up"}, "wrong_action"),
        ("adventure_land", 0, {"type": "move", "from": "west-1", "to": "B2"}, "wrong_direction"),
    ]
    for title, seat, action, code in cases:
        path, players = sit_down(http, {"title": title, "first_seat": 0})
        problem = http.post(f"{path}/actions", json={"action": action}, headers=players[seat].headers).json()
        game = Game(title, seed=SEED, first_seat=0)
        before, refused = game.view("all"), refusal(game.apply, seat, action)
        assert (refused.code, refused.detail) == (problem["code"], problem["detail"])
        assert (refused.code, str(refused)) == (code, f"{code}: {refused.detail}")
        assert game.view("all") == before


@pytest.mark.parametrize(
    "settings",
    [
        {"title": "chess"},
        {"title": "dragonwood", "seats": 5},
        {"title": "dragonwood", "ruleset": "mine"},
        {"title": "dragonwood", "first_seat": 2},
        {"title": "dragonwood", "seed": "5eed"},
        {"title": "dragonwood", "options": {"adventure": "escape"}},
        {"title": "adventure_land", "options": {"map": ["F"]}},
    ],
    ids=str,
)
def test_settings_are_refused_with_the_servers_code(http: httpx.Client, settings: Json) -> None:
    problem = http.post("/v1/games", json=settings, headers=Player(http, "Host").headers).json()
    assert refusal(Game, **settings).code == problem["code"]


def test_a_bad_argument_is_named() -> None:
    game = Game("dragonwood", seed=0, first_seat=0)  # This deal does not open with a storm.
    for name, refused in [
        ("seat", refusal(game.legal_actions, 2)),
        ("seat", refusal(game.view, -1)),
        ("seat", refusal(game.view, "everyone")),
        ("bot", refusal(game.play_out, "clever")),
        ("seed", refusal(game.redeal, 0, -1)),
        ("seed", refusal(game.redeal, 0, 2**256)),
        ("action", refusal(game.apply, 0, {"type": float("nan")})),
    ]:
        assert (refused.code, refused.detail.split(":")[0]) == ("invalid_field", f"`{name}`")
    assert refusal(game.bot_action, "greedy", 1).code == "not_your_turn"
    endless: Json = {}
    endless["type"] = endless
    with pytest.raises(ValueError, match="Circular"):
        game.apply(0, endless)


def test_a_seed_is_hex_digits_or_their_number_or_is_drawn() -> None:
    deals = [Game("dragonwood", seed=seed).view("all") for seed in (SEED, int(SEED, 16), None, None)]
    assert deals[0] == deals[1] != deals[2] != deals[3]


@pytest.mark.parametrize("duplicate", [Game.copy, copy.copy, copy.deepcopy])
def test_a_copy_has_the_same_future_and_leaves_the_game_alone(duplicate: Callable[[Game], Game]) -> None:
    game = Game("dragonwood", seed=SEED)
    twin, before = duplicate(game), game.view("all")
    played = [twin.apply(*decision) for decision in decisions(twin)]
    assert game.view("all") == before
    assert [game.apply(*decision) for decision in decisions(game)] == played


@pytest.mark.parametrize("title", TITLES)
def test_a_redeal_changes_only_what_the_seat_cannot_see(title: str) -> None:
    game = Game(title, seed=SEED)
    game.play_out("greedy", 1, turns=10)
    first, again, other = (game.copy().redeal(0, seed) for seed in (1, 1, 2))
    assert first.view(0) == other.view(0) == game.view(0)
    assert first.view("all") == again.view("all") != other.view("all")


@pytest.mark.parametrize("title", TITLES)
def test_a_playout_follows_from_its_seed_and_ends_the_game(title: str) -> None:
    game = Game(title, seed=SEED)
    assert game.play_out("greedy", 1, turns=4) is None
    assert game.view()["turn"]["number"] == 5
    action = game.legal_actions(game.waiting_on[0])[0]["action"]
    first, again, other = (game.copy().play_out("random", seed) for seed in (1, 1, 2))
    assert first == again != other
    assert game.play_out("random", 1) == first == game.results
    assert (game.is_over, game.waiting_on, game.legal_actions(0)) == (True, [], [])
    assert refusal(game.apply, 0, action).code == "game_over"


def test_the_searching_example_beats_greedy() -> None:
    report = simulate("adventure_land", "exec:python examples/search_bot.py,greedy", 60)
    assert report["seats"][0]["win_rate_interval"][0] > 0.5


def test_the_searching_example_plays_dragonwood_too() -> None:
    report = simulate("dragonwood", "exec:python examples/search_bot.py,random,random", 1)
    assert report["seats"][0]["wins"] == 1
