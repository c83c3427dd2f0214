"""The server behind a real PgBouncer, which has its default settings but for the pool's mode."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from harness import PATIENCE, Player, fogwood

# Neither Postgres nor PgBouncer runs as root.
USER = "nobody" if os.geteuid() == 0 else None


def program(name: str) -> str:
    folders = [*Path("/usr/lib/postgresql").glob("*/bin"), "/usr/sbin", os.environ["PATH"]]
    found = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    assert found, f"{name} is not installed"
    return found


@contextmanager
def daemon(name: str, *args: str | Path, ready: str) -> Iterator[None]:
    """Run a program from when it has logged `ready`. It must log little after that."""
    command = [program(name), *args]
    with subprocess.Popen(command, user=USER, cwd="/", env={}, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any(ready in line for line in process.stderr or []), f"{name} did not start"
            yield
        finally:
            process.send_signal(signal.SIGQUIT if name == "postgres" else signal.SIGTERM)


@pytest.fixture
def postgres() -> Iterator[Path]:
    """A folder that has the socket of an empty Postgres."""
    with tempfile.TemporaryDirectory(prefix="fogwood-") as folder:
        if USER:
            shutil.chown(folder, USER)
        data = Path(folder, "postgres")
        initdb = [program("initdb"), "--username=fogwood", "--encoding=UTF8", "--no-sync", str(data)]
        subprocess.run(initdb, user=USER, cwd="/", env={}, check=True, capture_output=True)
        with daemon("postgres", "-D", data, "-k", folder, "-h", "", ready="ready to accept"):
            yield Path(folder)


@contextmanager
def pgbouncer(folder: Path, *settings: str) -> Iterator[str]:
    """Pool the Postgres in `folder`, and yield the pool's connection string."""
    (folder / "users.txt").write_text('"fogwood" ""\n')
    lines = ["[databases]", f"* = host={folder}", "[pgbouncer]", f"unix_socket_dir = {folder}"]
    lines += ["auth_type = trust", f"auth_file = {folder}/users.txt", *settings]
    (folder / "pgbouncer.ini").write_text("\n".join(lines))
    with daemon("pgbouncer", folder / "pgbouncer.ini", ready="process up"):
        yield f"host={folder} port=6432 user=fogwood dbname=postgres"


def test_a_game_is_played_through_a_pool_in_session_mode(postgres: Path) -> None:
    with (
        pgbouncer(postgres, "pool_mode = session") as pool,
        fogwood("--database-url", pool) as url,
        httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as http,
    ):
        ada = Player(http, "Ada")
        game = ada.create("dragonwood", bots=["greedy"])
        seqs = [ada.move(game)["seq"] for _ in range(4)]
        assert seqs == sorted(set(seqs))
        assert ada.get(f"{game}/audit")["ok"]


@pytest.mark.parametrize(
    "settings",
    [
        ["pool_mode = transaction"],
        ["pool_mode = transaction", "server_round_robin = 1"],
        ["pool_mode = statement"],
    ],
)
def test_a_pool_in_another_mode_is_refused_with_the_remedy(postgres: Path, settings: list[str]) -> None:
    with (
        pgbouncer(postgres, *settings) as pool,
        pytest.raises(RuntimeError, match="must be in session mode"),
        fogwood("--database-url", pool),
    ):
        pass
