"""Random play from Python beside the same loop over HTTP, and `play_out` beside the same calls from Rust.

It needs `pip install ./engine/python`. It builds and starts its own server. Arguments go to `cargo bench`.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter
from typing import Any

import fogwood

PASSES = 9
# The seconds of a pass. That of playouts is as long as in engine.rs.
RANDOM_PLAY_PASS, PLAYOUT_PASS = 1.0, 0.1


def build() -> dict[str, str]:
    """The paths of the programs `fogwood` and `engine`, by name."""
    command = ["cargo", "bench", "--no-run", "--bench", "engine", "--message-format=json", *sys.argv[1:]]
    messages = map(json.loads, subprocess.check_output(command, cwd=Path(__file__).parent).splitlines())
    return {it["target"]["name"]: it["executable"] for it in messages if it.get("executable")}


@contextmanager
def serve(binary: str) -> Iterator[str]:
    """Run the server on a private Postgres, and yield its host and port."""
    env = {k: v for k, v in os.environ.items() if k != "DATABASE_URL" and not k.startswith("FOGWOOD_")}
    # /tmp can be in memory, where a commit costs nothing.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as home, tempfile.TemporaryFile("w+") as log:
        # Under root, Postgres runs as another user, who must be able to get in.
        os.chmod(home, 0o755)
        flags = ["--listen", "127.0.0.1:0", "--data-dir", f"{home}/data", "--no-rate-limits"]
        with subprocess.Popen([binary, "serve", *flags], env=env, stdout=subprocess.PIPE, stderr=log) as node:
            try:
                banner = next((line for line in node.stdout or [] if b"listening on http://" in line), None)
                if banner is None:
                    log.seek(0)
                    sys.exit(f"the server did not start:\n{log.read()}")
                yield banner.decode().split("//")[1].strip()
            finally:
                node.terminate()


class Players:
    """Two players who share one kept-alive connection."""

    def __init__(self, address: str) -> None:
        self.connection = HTTPConnection(address)
        self.tokens = [self.call("/v1/players", None, {"name": name})["token"] for name in ("Ada", "Ben")]

    def call(self, path: str, seat: int | None, body: object = None) -> Any:
        headers = {} if seat is None else {"Authorization": f"Bearer {self.tokens[seat]}"}
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        self.connection.request(method, path, content, headers)
        answer = self.connection.getresponse()
        document = json.load(answer)
        if answer.status >= 400:
            sys.exit(f"{path}: {document['code']}: {document['detail']}")
        return document


def over_http(players: Players, title: str, seed: int) -> Any:
    """Play a random game, and return its results. Actions are fetched only when the seat changes."""
    path = "/v1/games/" + players.call("/v1/games", 0, {"title": title, "seed": f"{seed:064x}"})["id"]
    game, chance = players.call(f"{path}/join", 1, {}), Random(seed)
    known: dict[int, Any] = {}
    while game["waiting_on"]:
        seat = game["waiting_on"][0]
        offers = (known.get(seat) or players.call(f"{path}/actions", seat))["actions"]
        move = {"action": chance.choice(offers)["action"]}
        known = {seat: players.call(f"{path}/actions?include=actions", seat, move)}
        game = known[seat]["game"]
    return game["results"]


def in_python(title: str, seed: int) -> Any:
    """Play the game that `over_http` plays, and return its results."""
    game, chance = fogwood.Game(title, seed=seed), Random(seed)
    while waiting_on := game.waiting_on:
        game.apply(waiting_on[0], chance.choice(game.legal_actions(waiting_on[0]))["action"])
    return game.results


def played_out(title: str, bot: str, seed: int) -> Any:
    return fogwood.Game(title, seed=seed).play_out(bot, seed)


def timed(play: Callable[[int], object], seconds: float) -> Callable[[], float]:
    """A function that plays new seeds for one pass, and returns the games a second."""
    seeds = count()

    def one_pass() -> float:
        start, games = perf_counter(), 0
        while (elapsed := perf_counter() - start) < seconds:
            play(next(seeds))
            games += 1
        return games / elapsed

    return one_pass


def in_rust(engine: str, title: str, bot: str) -> float:
    return float(subprocess.check_output([engine, "play-out", title, bot]))


def compare(work: str, subject: Callable[[], float], baseline: Callable[[], float], name: str) -> None:
    # The two take turns, so that a change in the machine's speed reaches both.
    passes = [(subject(), baseline()) for _ in range(PASSES)]
    ours, theirs = (median(rates) for rates in zip(*passes, strict=True))
    print(f"  {work:20}{ours:10,.1f}  {name} {theirs:10,.1f}  {ours / theirs:6.2f} times", flush=True)


def main() -> None:
    programs = build()
    with serve(programs["fogwood"]) as address:
        for title in ("dragonwood", "adventure_land"):
            print(f"{title}, games a second from Python")
            local, remote = partial(in_python, title), partial(over_http, Players(address), title)
            if local(0) != remote(0):
                sys.exit("the two loops play different games")
            compare("random play", timed(local, RANDOM_PLAY_PASS), timed(remote, RANDOM_PLAY_PASS), "HTTP")
            for bot in ("random", "greedy"):
                subject = timed(partial(played_out, title, bot), PLAYOUT_PASS)
                compare(
                    f"play_out({bot!r})", subject, partial(in_rust, programs["engine"], title, bot), "Rust"
                )


if __name__ == "__main__":
    main()
