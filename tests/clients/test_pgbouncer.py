"""The server behind a real PgBouncer, which has its default settings but for the pool's mode."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from daemons import daemon
from harness import PATIENCE, Player, fogwood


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
