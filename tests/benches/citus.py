"""What each kind of request costs each server of a Citus cluster on this machine, in CPU time.

Usage: PYTHONPATH=examples:tests/clients python tests/benches/citus.py DATABASE_URL

The database must be one that can be thrown away. One that is not distributed gives the baseline.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import httpx
import psutil
import psycopg

from bot import choose
from harness import PATIENCE, Player, fogwood

SECONDS = 5
WORKERS = "SELECT nodename, nodeport, groupid FROM pg_dist_node WHERE groupid > 0 ORDER BY groupid"


def postmaster(url: str, host: str | None = None, port: int | None = None) -> psutil.Process:
    with psycopg.connect(url, host=host, port=port) as connection:
        return psutil.Process(psutil.Process(connection.info.backend_pid).ppid())


def cpu_seconds(server: psutil.Process) -> float:
    """Of the server's processes, those that have ended too."""
    total = sum(server.cpu_times()[:4])
    for child in server.children():
        with suppress(psutil.NoSuchProcess):
            total += sum(child.cpu_times()[:2])
    return total


def measure(servers: list[psutil.Process], request: Callable[[], object]) -> tuple[list[float], float]:
    """Each server's CPU seconds for a second of sending `request`, and the requests in that second."""
    before, began, count = [cpu_seconds(server) for server in servers], time.monotonic(), 0
    while (elapsed := time.monotonic() - began) < SECONDS:
        request()
        count += 1
    used = [cpu_seconds(server) - earlier for server, earlier in zip(servers, before, strict=True)]
    return [seconds / elapsed for seconds in used], count / elapsed


def main(url: str) -> None:
    with (
        fogwood("--database-url", url) as address,
        httpx.Client(base_url=address, timeout=PATIENCE, trust_env=False) as http,
        psycopg.connect(url, autocommit=True) as database,
    ):

        def worker_of(game: str) -> object:
            return database.execute("SELECT worker_of(%s)", [game.split("/")[-1]]).fetchall()[0][0]

        players = [Player(http, name) for name in ("Host", "Guest")]
        host, guest = players

        def start() -> str:
            game = host.create("dragonwood", first_seat=0, clock={"turn_seconds": 86400})
            guest.post(f"{game}/join")
            return game

        games = [start() for _ in range(200)]
        workers = database.execute(WORKERS).fetchall() if worker_of(games[0]) else []
        games = [game for game in games if not workers or worker_of(game) == workers[0][2]]
        servers = [postmaster(url), *(postmaster(url, name, port) for name, port, _ in workers)]
        for _ in range(50):
            host.create("dragonwood")

        # All the games have one seed, so one script of moves plays each of them.
        model, script = games.pop(), []
        while waiting := host.get(model)["waiting_on"]:
            player = players[waiting[0]]
            script.append((player, choose({}, player.get(f"{model}/actions")["actions"])))
            player.post(f"{model}/actions", action=script[-1][1])

        def play() -> Iterator[object]:
            for game in games:
                for player, action in script:
                    yield player.post(f"{game}/actions", action=action)

        moves = play()
        requests: dict[str, Callable[[], object]] = {
            "a move, on the first worker": lambda: next(moves),
            "reading a game there": lambda: host.get(games[-1]),
            "the inbox": lambda: guest.get("/v1/me/games?waiting=true"),
            "the lobby": lambda: guest.get("/v1/games?status=open"),
            "a player's archive": lambda: guest.get(f"/v1/games?player={host.id}"),
            "a profile": lambda: guest.get(f"/v1/players/{host.id}"),
            "a leaderboard": lambda: guest.get("/v1/leaderboards/dragonwood"),
            "creating and joining": start,
        }
        # Citus passes this on to its workers only for tables that are named.
        database.execute("ANALYZE games, events, listings, members, jobs")
        idle, _ = measure(servers, lambda: time.sleep(SECONDS))
        print("ms of CPU on the coordinator, and on each worker")
        print(f"a second of one idle node: {', '.join(f'{1000 * it:.0f}' for it in idle)}")
        for name, request in requests.items():
            used, rate = measure(servers, request)
            costs = [1000 * (busy - rest) / rate for busy, rest in zip(used, idle, strict=True)]
            print(f"{name}: {', '.join(f'{cost:.2f}' for cost in costs)}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
