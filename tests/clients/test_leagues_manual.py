"""The examples of `docs/ratings.md` and `docs/tournaments.md`, as a reader would paste them."""

import json
import re
from pathlib import Path

from harness import ROOT, binary, fogwood, run


def examples_of(page: str) -> list[str]:
    return re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def paste(examples: list[str], folder: Path) -> str:
    """What they print, after the README's lines that set `$api` and `$auth`."""
    first_game = next(it for it in examples_of("README.md") if it.startswith("api="))
    (folder / "examples").symlink_to(ROOT / "examples")
    with fogwood() as url:
        start = [line.replace("http://127.0.0.1:8080", url) for line in first_game.splitlines()[:2]]
        script = "\n".join(['fogwood() { "$FOGWOOD" "$@"; }', *start, *examples, "wait"])
        return run("bash", "-euo", "pipefail", "-c", script, cwd=folder, FOGWOOD=str(binary()), no_proxy="*")


def test_the_resigned_game_is_exported_and_rated(tmp_path: Path) -> None:
    printed = paste(examples_of("docs/ratings.md"), tmp_path)
    assert '"finished"' in printed
    assert printed.rindex("greedy") < printed.rindex("Ada")


def test_three_bots_finish_the_swiss_and_its_standings_follow_from_the_export(tmp_path: Path) -> None:
    printed = paste(examples_of("docs/tournaments.md"), tmp_path)
    assert len(re.findall(r"Rank \d of 3", printed)) == 3
    standings = [json.loads(line) for line in printed.splitlines() if line.startswith('{"')]
    # Each of the three rounds has one game and one bye.
    assert sum(line["points"] for line in standings) == 6
