"""examples/bot.py, run as its guide says."""

import json
import re
import shlex
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import httpx
import pytest

from check_export import check
from harness import PATIENCE, ROOT, TITLES, Call, Json, Player, binary, loopback, run, simulate

# Without `site`, only the standard library can be imported.
BOT = [sys.executable, "-S", str(ROOT / "examples/bot.py")]


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """The bot keeps its receipts where it is run."""
    monkeypatch.chdir(tmp_path)


def play(*arguments: str) -> str:
    return run(*BOT, *arguments, cwd=Path.cwd())


def finished_game(http: httpx.Client, output: str) -> Json:
    """The game that the bot says it played, which must have the results that it printed."""
    first, *results = output.splitlines()
    game: Json = http.get(first[first.index("/v1/games/") :]).json()
    assert game["status"] == "finished"
    assert results == [f"Seat {r['seat']}: rank {r['rank']}, score {r['score']}" for r in game["results"]]
    return game


def forward(http: httpx.Client, call: Call) -> httpx.Response:
    return http.request(call.method, call.path, headers=call.headers, content=call.body)


def actions_of_seat_0(http: httpx.Client, game: Json) -> list[Json]:
    export = http.get(f"/v1/games/{game['id']}/export").json()
    check(export)
    return [event for event in export["events"] if event["type"] == "acted" and event["seat"] == 0]


@pytest.mark.parametrize("title", TITLES)
def test_the_bot_plays_the_servers_bot_with_one_request_a_move(http: httpx.Client, title: str) -> None:
    methods = []

    def count(call: Call) -> httpx.Response:
        if call.path.startswith("/v1/games/"):
            methods.append(call.method)
        # A slow machine must not let a wait run out.
        return forward(http, replace(call, path=call.path.replace("wait=30", "wait=120")))

    with loopback(count) as proxy:
        game = finished_game(http, play(proxy, title))
    moves = actions_of_seat_0(http, game)
    assert (game["title"], {event["by"] for event in moves}) == (title, {"player"})
    assert methods == ["GET", "GET"] + ["POST"] * len(moves)

    Path("game.json").write_bytes(http.get(f"/v1/games/{game['id']}/export").content)
    verify = ["verify", "game.json", "--json", "--receipt", f"{game['id']}.receipts.jsonl"]
    kept = json.loads(run(binary(), *verify, cwd=Path.cwd()))["receipts_contained"]
    assert (len(kept), kept[-1]["seq"]) == (len(moves), game["seq"])


@pytest.mark.parametrize("title", TITLES)
def test_the_bot_plays_the_same_game_in_a_simulation_and_on_a_server(
    server: str, http: httpx.Client, title: str, tmp_path: Path
) -> None:
    simulate(title, ",".join([f"exec:{shlex.join(BOT)}"] * 2), 1, "--export", tmp_path)
    (simulated,) = (json.loads(file.read_bytes()) for file in tmp_path.iterdir())

    game = Player(http, "Organiser").post("/v1/games", title=title, seed=simulated["seed"], host_plays=False)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: play(server, game["id"]), range(2)))
    served = http.get(f"/v1/games/{game['id']}/export").json()

    # Seats that decide side by side can reach the server in either order.
    def moves(export: Json, seat: int) -> list[Json]:
        return [it["action"] for it in export["events"] if it["type"] == "acted" and it["seat"] == seat]

    for seat in range(2):
        assert moves(served, seat) == moves(simulated, seat) != []


def test_two_bots_join_an_organisers_game_and_play_each_other(server: str, http: httpx.Client) -> None:
    game_id = Player(http, "Organiser").create("dragonwood", host_plays=False).split("/")[-1]
    with ThreadPoolExecutor() as pool:
        outputs = list(pool.map(lambda _: play(server, game_id), range(2)))
    assert [finished_game(http, output)["id"] for output in outputs] == [game_id, game_id]
    assert sorted(re.findall(r"Playing seat (\d)", "".join(outputs))) == ["0", "1"]


def test_lost_answers_and_refusals_never_make_the_bot_act_twice(http: httpx.Client) -> None:
    tries: Counter[str] = Counter()
    moves: dict[str, httpx.Response] = {}

    def flaky(call: Call) -> httpx.Response | None:
        if call.method == "GET" or len(tries) > 6:
            reply = forward(http, call)
        else:
            key = call.headers["idempotency-key"]
            tries[key] += 1
            if tries[key] == 2:
                return httpx.Response(429, headers={"Retry-After": "0"})
            reply = forward(http, call)
            if tries[key] == 1:
                return None if len(tries) % 2 else httpx.Response(503, headers={"Retry-After": "0"})
        if call.method == "POST" and "/actions" in call.path:
            moves[call.headers["idempotency-key"]] = reply
        return reply

    with loopback(flaky) as proxy:
        game = finished_game(http, play(proxy, "dragonwood"))
    assert list(tries.values())[:6] == [3] * 6
    acknowledged = [reply.json()["event"]["seq"] for reply in moves.values()]
    assert acknowledged == [event["seq"] for event in actions_of_seat_0(http, game)]
    assert len(http.get("/v1/games", params={"host": game["host"]}).json()["games"]) == 1


def test_a_move_that_a_resignation_overtook_is_dropped(http: httpx.Client) -> None:
    rival = Player(http, "Rival")
    path = rival.create("dragonwood", first_seat=1)
    refusals = []

    def resign_first(call: Call) -> httpx.Response:
        if call.method == "POST" and "/actions" in call.path:
            assert "expected_seq" in json.loads(call.body)
            rival.post(f"{path}/resign")
        reply = forward(http, call)
        if reply.is_error:
            refusals.append(reply.json()["code"])
        return reply

    with loopback(resign_first) as proxy:
        finished_game(http, play(proxy, path.split("/")[-1]))
    assert refusals == ["game_over"]


def test_any_other_refusal_stops_the_bot_with_its_cause(server: str, http: httpx.Client) -> None:
    full = Player(http, "Host").create("dragonwood", bots=["random"]).split("/")[-1]
    done = subprocess.run([*BOT, server, full], capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 1
    assert done.stderr.startswith("game_full: ")
