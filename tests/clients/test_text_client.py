"""examples/text_client.py, played from its menus."""

import builtins
import random
import runpy
import sys

import pytest

from harness import ROOT, TITLES

CLIENT = ROOT / "examples/text_client.py"


@pytest.mark.parametrize("title", range(len(TITLES)))
def test_the_text_client_plays_a_whole_game_and_says_who_won(
    server: str, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str], title: int
) -> None:
    replies, choices = iter(["Ada", str(title + 1)]), random.Random(title)
    # A number that is not on the menu is asked for again.
    monkeypatch.setattr(builtins, "input", lambda _: next(replies, None) or str(choices.randint(1, 4)))
    monkeypatch.setattr(sys, "argv", [str(CLIENT), server])
    runpy.run_path(str(CLIENT), run_name="__main__")
    story = capsys.readouterr().out
    assert "Ada takes seat 0." in story
    assert " win" in story
    assert "game over" in story


def test_the_text_client_is_short_and_knows_no_title() -> None:
    source = CLIENT.read_text()
    assert len(source.splitlines()) < 80
    assert not any(title in source.lower() for title in TITLES)
