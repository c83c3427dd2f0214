"""Ratings and standings, worked out again from the exports by programs that share no code with the server."""

import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path
from random import Random

import httpx
import pytest
from openskill.models import BradleyTerryFull

from check_export import check
from harness import PATIENCE, ROOT, Json, Player, binary, fogwood, run, serve

CLOCK = {"turn_seconds": 3600}


def until(http: httpx.Client, path: str, ready: Callable[[Json], bool]) -> Json:
    tournament: Json = http.get(path).json()
    while not ready(tournament):
        version = tournament["version"]
        tournament = http.get(path, params={"after": version, "wait": 120}).json()
        assert tournament["version"] != version, "the tournament is stuck"
    return tournament


def assert_standings_follow_from_export(http: httpx.Client, path: str, file: Path) -> None:
    file.write_bytes(http.get(f"{path}/export").content)
    run(binary(), "verify", file)
    worked_out = run(sys.executable, "-S", ROOT / "examples/standings.py", file)
    served = http.get(path).json()["standings"]
    without_games = [{name: line[name] for name in line if name != "games"} for line in served]
    assert [json.loads(line) for line in worked_out.splitlines()] == without_games


def test_32_bots_finish_a_swiss_on_two_nodes_that_are_killed(postgres: Path, tmp_path: Path) -> None:
    database = ["--database-url", f"host={postgres} user=fogwood dbname=postgres"]
    with ExitStack() as stack:
        nodes = [stack.enter_context(serve(*database)) for _ in range(2)]
        urls = [url for url, _ in nodes]
        # A connection that is kept would outlive its node.
        fresh = httpx.Limits(max_keepalive_connections=0)
        http = stack.enter_context(
            httpx.Client(base_url=urls[0], timeout=PATIENCE, limits=fresh, trust_env=False)
        )
        host = Player(http, "Host")
        game = {"title": "dragonwood", "ruleset": "rulebook", "options": {"deck_passes": 1}, "clock": CLOCK}
        new = host.post("/v1/tournaments", name="Open", format="swiss", rounds=5, game=game)
        path = f"/v1/tournaments/{new['id']}"
        bots = []
        for number in range(32):
            command = [
                sys.executable,
                "-S",
                str(ROOT / "examples/tournament_bot.py"),
                urls[number % 2],
                new["id"],
            ]
            bots.append(stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE)))
            stack.callback(bots[-1].kill)
        until(http, path, lambda it: it["player_count"] == 32)
        host.post(f"{path}/start")

        # Each node dies in turn: in the middle of a round, and as the next one is paired.
        for kill, due in enumerate(range(8, 80, 8)):

            def is_due(tournament: Json, due: int = due) -> bool:
                return sum(game["status"] == "finished" for game in tournament["games"]) >= due

            until(http, path, is_due)
            url, process = nodes[kill % 2]
            process.kill()
            process.wait()
            nodes[kill % 2] = stack.enter_context(serve(*database, listen=url.removeprefix("http://")))

        tournament = until(http, path, lambda it: it["status"] == "finished")
        for bot in bots:
            assert bot.communicate(timeout=PATIENCE)[0].splitlines()[-1].startswith(b"Rank ")
        assert len({frozenset(game["players"]) for game in tournament["games"]}) == 80
        assert [line["games"] for line in tournament["standings"]] == [5] * 32
        stored = http.get("/v1/games", params={"limit": 200}).json()["games"]
        assert {game["id"] for game in stored} == {game["id"] for game in tournament["games"]}
        assert_standings_follow_from_export(http, path, tmp_path / "open.jsonl")


def resign_all_but_one(game: str, players: list[Player], chance: Random) -> None:
    for loser in chance.sample(players, len(players) - 1):
        loser.post(f"/v1/games/{game}/resign")


@pytest.mark.parametrize(("seats", "format"), [(2, "swiss"), (3, "swiss"), (4, "round_robin")])
def test_the_script_agrees_on_byes_and_larger_tables(
    http: httpx.Client, tmp_path: Path, seats: int, format: str
) -> None:
    chance, players = Random(seats), [Player(http, f"Player {number}") for number in range(7)]
    game = {"title": "adventure_land", "seats": seats, "clock": CLOCK}
    rounds = 3 if format == "swiss" else None
    new = players[0].post("/v1/tournaments", name="Cup", format=format, rounds=rounds, game=game)
    path = f"/v1/tournaments/{new['id']}"
    for player in players:
        player.post(f"{path}/join")
    players[0].post(f"{path}/start")
    for number in range(1, (rounds or 1) + 1):

        def has_begun(tournament: Json, number: int = number) -> bool:
            return any(game["round"] == number for game in tournament["games"])

        for pairing in until(http, path, has_begun)["games"]:
            if pairing["round"] == number:
                resign_all_but_one(
                    pairing["id"], [it for it in players if it.id in pairing["players"]], chance
                )
    until(http, path, lambda it: it["status"] == "finished")
    assert_standings_follow_from_export(http, path, tmp_path / "cup.jsonl")


def test_the_ratings_are_those_of_the_openskill_package(tmp_path: Path) -> None:
    chance, file = Random(1), tmp_path / "rated.jsonl"
    with fogwood() as url, httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as http:
        players = [Player(http, f"Player {number}") for number in range(5)]
        for number, player in enumerate(players):
            player.put("/v1/me/account", handle=f"player{number}", password="maple kettle orbit walrus")
        tables = [list(table) for seats in (2, 3, 4) for table in combinations(players, seats)]
        for host, *guests in chance.sample(tables, len(tables)):
            game = host.post("/v1/games", title="dragonwood", seats=len(guests) + 1, rated=True, clock=CLOCK)
            for guest in guests:
                guest.post(f"/v1/games/{game['id']}/join")
            resign_all_but_one(game["id"], [host, *guests], chance)
        seats, served = sum(map(len, tables)), list[Json]()
        while sum(line["games"] for line in served) < seats:
            served = http.get("/v1/leaderboards/dragonwood").json()["people"]
        file.write_bytes(http.get("/v1/leaderboards/dragonwood/export").content)

    model = BradleyTerryFull(mu=1500, sigma=500, beta=250, tau=5, kappa=0.0001)
    ratings = {player.id: model.rating() for player in players}
    exports = [json.loads(line) for line in file.read_bytes().splitlines()]
    for export in sorted(exports, key=lambda it: (it["events"][-1]["at"], it["id"])):
        check(export)
        seated = {it["seat"]: it["player"] for it in export["events"] if it["type"] == "joined"}
        results = export["events"][-1]["outcomes"][-1]["results"]
        ids = [seated[result["seat"]] for result in results]
        rated = model.rate([[ratings[it]] for it in ids], ranks=[result["rank"] for result in results])
        ratings |= {player: team[0] for player, team in zip(ids, rated, strict=True)}

    expected = {player: pytest.approx((it.mu, it.sigma), abs=1e-6) for player, it in ratings.items()}
    for lines in (served, json.loads(run(binary(), "ratings", "--json", file))["ratings"]):
        assert {line["player"]: (line["rating"], line["deviation"]) for line in lines} == expected
