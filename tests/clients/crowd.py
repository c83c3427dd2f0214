"""Clients that play game after game against the clock on two nodes, and check each game's log."""

import json
import threading
import time
import uuid
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import cycle, islice

import httpx

from bot import choose
from harness import PATIENCE, TITLES, Json, Player, until

TABLES = 8
TURN_SECONDS = 12
THINKING_SECONDS = 0.25


@dataclass(frozen=True)
class Move:
    """An acknowledged action."""

    table: int
    node: httpx.Client
    event: Json
    acknowledged_at: float


def links(events: list[Json]) -> list[tuple[int, str]]:
    return [(event["seq"], event["hash"]) for event in events]


class Crowd:
    def __init__(self, nodes: list[httpx.Client], threads: ThreadPoolExecutor) -> None:
        self.nodes, self.threads = nodes, threads
        self.players = [Player(nodes[0], name) for name in ("Ada", "Bo")]
        self.games: list[str] = []
        self.moves: list[Move] = []
        self.finishing, self.abandoned = threading.Event(), threading.Event()
        self.tables = [threads.submit(self._play, table) for table in range(TABLES)]

    def send(
        self, route: Iterator[httpx.Client], seat: int, path: str, body: Json | None = None
    ) -> tuple[Json, httpx.Client]:
        """GET, or POST a body, to the next node of `route`, and after each 503 again with the same key.

        A connection that breaks is a failure, since no node is ever stopped.
        """
        headers = self.players[seat].headers | {"Idempotency-Key": str(uuid.uuid4())}
        began = time.monotonic()
        while True:
            node = next(route)
            answer = node.request("GET" if body is None else "POST", path, json=body, headers=headers)
            if answer.status_code != 503:
                assert answer.is_success, f"{path}: {answer.text}"
                return answer.json(), node
            self._wait_to_retry(answer, began)

    def start_game(self, title: str, turn_seconds: int) -> tuple[str, Json]:
        """The path of a new game that a late player forfeits, and the game."""
        route, clock = cycle(self.nodes), {"turn_seconds": turn_seconds, "on_timeout": "forfeit"}
        created, _ = self.send(route, 0, "/v1/games", {"title": title, "clock": clock})
        path = f"/v1/games/{created['id']}"
        self.games.append(path)
        return path, self.send(route, 1, f"{path}/join", {})[0]

    def log(self, path: str) -> list[Json]:
        events: list[Json] = []
        after = ""
        while True:
            page, _ = self.send(cycle(self.nodes), 0, f"{path}/events{after}")
            events += page["events"]
            if page["next_cursor"] is None:
                return events
            after = f"?after={page['next_cursor']}"

    def plays_on(self) -> None:
        """Wait until each node has acknowledged another move of each table."""
        before = len(self.moves)

        def all_have_moved() -> bool:
            for table in filter(Future.done, self.tables):
                table.result()
            return len({(move.table, move.node) for move in self.moves[before:]}) == TABLES * len(self.nodes)

        until(all_have_moved)

    def finish(self) -> None:
        self.finishing.set()
        for table in self.tables:
            table.result(PATIENCE)

    def _wait_to_retry(self, answer: httpx.Response, began: float) -> None:
        assert time.monotonic() - began < PATIENCE, f"{answer.url} stays unavailable"
        assert not self.abandoned.wait(float(answer.headers["Retry-After"])), "the run was abandoned"

    def _play(self, table: int) -> None:
        # Moves take turns among the nodes, and so do reads.
        writes, reads = cycle(self.nodes), cycle(self.nodes)
        while not self.finishing.is_set():
            path, game = self.start_game(TITLES[table % len(TITLES)], TURN_SECONDS)
            staying = self.threads.submit(self._stay, path, self.nodes[table % len(self.nodes)])
            roaming = self.threads.submit(self._roam, path)
            acknowledged = []
            while game["status"] == "playing" and not self.finishing.is_set():
                seat = game["waiting_on"][0]
                offers, _ = self.send(reads, seat, f"{path}/actions")
                assert offers["seq"] >= game["seq"], f"{path} has lost acknowledged moves"
                assert offers["seq"] == game["seq"], f"{path} has gained an event: {self.log(path)[-1]}"
                time.sleep(THINKING_SECONDS)
                # With no `expected_seq`, only the key keeps a retry from being played again.
                answer, node = self.send(
                    writes, seat, f"{path}/actions", {"action": choose(game, offers["actions"])}
                )
                self.moves.append(Move(table, node, answer["event"], time.time()))
                acknowledged.append(answer["event"])
                game = answer["game"]
            if game["status"] == "playing":
                self.send(writes, 0, f"{path}/resign", {})

            log = self.log(path)
            assert all(event["type"] != "timed_out" for event in log), f"a player of {path} was forfeited"
            stored = [event for event in log if event.get("by") == "player"]
            assert links(stored) == links(acknowledged), f"{path} does not hold the acknowledged moves"
            for stream in (staying, roaming):
                assert links(stream.result(PATIENCE)) == links(log), (
                    f"a stream of {path} differs from its log"
                )

    def _stay(self, path: str, node: httpx.Client) -> list[Json]:
        """A game's events, from one stream that must never break."""
        return list(self._stream(path, cycle([node]), {}))

    def _roam(self, path: str) -> list[Json]:
        """A game's events, for a spectator who resumes on another node after every few."""
        events: list[Json] = []
        route = cycle(self.nodes)
        while True:
            resume = {"Last-Event-ID": str(events[-1]["seq"])} if events else {}
            with closing(self._stream(path, route, resume)) as stream:
                if not (more := list(islice(stream, 10))):
                    return events
            events += more

    def _stream(
        self, path: str, route: Iterator[httpx.Client], headers: dict[str, str]
    ) -> Generator[Json, None, None]:
        began = time.monotonic()
        while True:
            with next(route).stream("GET", f"{path}/stream", headers=headers) as answer:
                if answer.status_code != 503:
                    for line in answer.raise_for_status().iter_lines():
                        assert not self.abandoned.is_set(), "the run was abandoned"
                        if line.startswith("data:"):
                            message = json.loads(line.removeprefix("data:"))
                            if message["type"] == "end":
                                assert message["reason"] == "game_over", f"{path}: {message}"
                            else:
                                yield message
                    return
            self._wait_to_retry(answer, began)


@contextmanager
def gather(urls: list[str]) -> Iterator[Crowd]:
    with ExitStack() as stack:
        nodes = [
            stack.enter_context(httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False)) for url in urls
        ]
        # Each table has a thread for its players, and two for its spectators.
        crowd = Crowd(nodes, stack.enter_context(ThreadPoolExecutor(3 * TABLES)))
        try:
            yield crowd
        finally:
            crowd.finishing.set()
            crowd.abandoned.set()
