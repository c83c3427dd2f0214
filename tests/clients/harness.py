"""The real server, players of it, and small loopback servers for it and its clients to call."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, TypeVar

import httpx

from bot import choose

ROOT = Path(__file__).parents[2]
TITLES = ["dragonwood", "adventure_land"]
SEED = "5eed" * 16
# Seconds after which a test has hung. Nothing is expected to come near it.
PATIENCE = 600
Json = dict[str, Any]
T = TypeVar("T")


def binary() -> Path:
    path = Path(os.environ.get("FOGWOOD_BIN", ROOT / "target/debug/fogwood"))
    if not path.is_file():
        raise FileNotFoundError(f"there is no server at {path}: run `cargo build`, or set FOGWOOD_BIN")
    return path


def until(condition: Callable[[], T | None]) -> T:
    """Watch, less and less often, for something that announces itself in no other way, and return it."""
    began = time.monotonic()
    while not (found := condition()):
        waited = time.monotonic() - began
        assert waited < PATIENCE, "it never happened"
        time.sleep(min(0.02 + waited / 10, 0.5))
    return found


@contextmanager
def temporary_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="fogwood-") as home:
        # Under root, Postgres runs as another user, who must be able to get in.
        os.chmod(home, 0o755)
        yield Path(home)


@contextmanager
def serve(
    *more_flags: str,
    data_dir: Path | None = None,
    strict: bool = False,
    listen: str = "127.0.0.1:0",
    log: Path | None = None,
) -> Iterator[tuple[str, subprocess.Popen[str]]]:
    """Run the server, by default on a new private Postgres, and yield its URL and its process.

    Only a `strict` one has rate limits and the address guard.
    """
    # The caller's own settings must not point a test at a real database.
    env = {k: v for k, v in os.environ.items() if k != "DATABASE_URL" and not k.startswith("FOGWOOD_")}
    with temporary_home() as home:
        log = log or home / "server.log"
        flags = ["--listen", listen, "--data-dir", str(data_dir or home / "data"), *more_flags]
        flags += [] if strict else ["--no-rate-limits", "--allow-private-webhooks"]
        command = [str(binary()), "serve", *flags]
        with (
            log.open("w") as stderr,
            subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=stderr, text=True) as process,
        ):
            try:
                banner = "Fogwood is listening on "
                line = next((line for line in process.stdout or [] if line.startswith(banner)), None)
                if line is None:
                    raise RuntimeError(f"the server did not start:\n{log.read_text()}")
                yield line.removeprefix(banner).strip(), process
            finally:
                process.terminate()


@contextmanager
def fogwood(*flags: str, data_dir: Path | None = None, strict: bool = False) -> Iterator[str]:
    with serve(*flags, data_dir=data_dir, strict=strict) as (url, _):
        yield url


def run(*command: str | Path, cwd: Path = ROOT, patience: int = PATIENCE, **env: str) -> str:
    """The output of a program that must succeed. Tools installed beside this Python are found first."""
    env = os.environ | env | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=patience)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def simulate(title: str, bots: str, games: int, *flags: str | Path) -> Json:
    """The report of a simulation that is the same on every run."""
    command = ["simulate", "--title", title, "--bots", bots, "--games", str(games), "--seed", "oak", "--json"]
    return dict(json.loads(run(binary(), *command, *flags)))


class Player:
    def __init__(self, http: httpx.Client, name: str) -> None:
        self.http = http
        registered = http.post("/v1/players", json={"name": name}).raise_for_status().json()
        self.id: str = registered["id"]
        self.name = name
        self.headers = {"Authorization": f"Bearer {registered['token']}"}

    def get(self, path: str) -> Json:
        return self._read(self.http.get(path, headers=self.headers))

    def post(self, path: str, **body: object) -> Json:
        return self._read(self.http.post(path, json=body, headers=self.headers))

    def put(self, path: str, **body: object) -> Json:
        return self._read(self.http.put(path, json=body, headers=self.headers))

    def patch(self, path: str, **body: object) -> Json:
        return self._read(self.http.patch(path, json=body, headers=self.headers))

    def delete(self, path: str) -> None:
        self.http.delete(path, headers=self.headers).raise_for_status()

    def refusal(self, method: str, path: str, **body: object) -> Json:
        """The problem that a request must be answered with."""
        answer = self.http.request(method, path, json=body, headers=self.headers)
        assert answer.is_client_error or answer.is_server_error, answer.text
        return dict(answer.json())

    def create(self, title: str, **settings: object) -> str:
        """Create a seeded game, and return its path."""
        return f"/v1/games/{self.post('/v1/games', title=title, seed=SEED, **settings)['id']}"

    def move(self, game: str) -> Json:
        """Take the best odds on offer, and return the game."""
        action = choose({}, self.get(f"{game}/actions?wait=30")["actions"])
        return dict(self.post(f"{game}/actions", action=action)["game"])

    def take_turn(self, game: str) -> int:
        """Move until the game waits on someone else, and return the number of moves."""
        moves = 0
        while offers := self.get(f"{game}/actions")["actions"]:
            self.post(f"{game}/actions", action=choose({}, offers))
            moves += 1
        return moves

    @staticmethod
    def _read(answer: httpx.Response) -> Json:
        assert answer.is_success, f"{answer.url}: {answer.text}"
        return dict(answer.json())


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    headers: dict[str, str]
    body: bytes


@contextmanager
def loopback(answer: Callable[[Call], httpx.Response | None]) -> Iterator[str]:
    """Serve `answer` on a free port, and yield its URL. `None` hangs up without a word."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {name.lower(): value for name, value in self.headers.items()}
            if reply := answer(Call(self.command, self.path, headers, body)):
                self.send_response(reply.status_code)
                for name in {"content-type", "retry-after"} & set(reply.headers):
                    self.send_header(name, reply.headers[name])
                self.end_headers()
                self.wfile.write(reply.content)

        do_GET = do_POST

        def log_message(self, format: str, *args: Any) -> None:
            """Keep the report of a failed test free of access logs."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
