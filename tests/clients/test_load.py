"""`fogwood.load`, which verifies an export and gives the game at any point of it."""

import json
from pathlib import Path

import pytest
from fogwood import Refusal, load

from harness import ROOT, binary, run

FROZEN = ROOT / "tests/frozen"
EXPORT = FROZEN / "dragonwood-house.json"


@pytest.mark.parametrize("file", sorted(FROZEN.glob("*.json")), ids=lambda file: file.stem)
def test_a_record_has_the_events_and_the_tables_that_replay_gives(file: Path) -> None:
    record = load(file)
    assert record.events == json.loads(file.read_bytes())["events"]
    last = len(record.events) - 1
    for seq in (0, last // 2, last):
        replayed = json.loads(run(binary(), "replay", file, "--at", str(seq), "--json"))
        if replayed["state"] is None:
            with pytest.raises(Refusal, match="not_started"):
                record.at(seq)
        else:
            game = record.at(seq)
            assert (game.view("all"), game.waiting_on) == (replayed["state"], replayed["waiting_on"])
    for seq in (-1, last + 1):
        with pytest.raises(IndexError, match=f"0 to {last}, not {seq}"):
            record.at(seq)


def test_a_game_from_a_record_has_the_dice_to_come() -> None:
    record = load(str(EXPORT))
    acted = [event for event in record.events if event["type"] == "acted"]
    game = record.at(acted[0]["seq"] - 1)
    assert [game.apply(it["seat"], it["action"]) for it in acted] == [it["outcomes"] for it in acted]
    assert game.is_over


def test_a_changed_die_is_refused_with_its_place(tmp_path: Path) -> None:
    export = json.loads(EXPORT.read_bytes())
    roll = next(event for event in export["events"] if event["outcomes"] and "dice" in event["outcomes"][0])
    roll["outcomes"][0]["dice"][0] = roll["outcomes"][0]["dice"][0] % 4 + 1
    (tmp_path / "game.json").write_text(json.dumps(export))
    with pytest.raises(Refusal) as refused:
        load(tmp_path / "game.json")
    assert refused.value.code == "outcomes"
    assert f".events[{roll['seq']}].outcomes[0].dice[0]" in refused.value.detail


def test_a_key_must_be_the_signers() -> None:
    key = json.loads(EXPORT.read_bytes())["receipt"]["key"]
    assert load(EXPORT, key=key).events
    for other, code in [("58" + "66" * 31, "key"), ("nonsense", "invalid_field")]:
        with pytest.raises(Refusal, match=f"^{code}: "):
            load(EXPORT, key=other)


def test_a_file_is_read_as_verify_reads_it(tmp_path: Path) -> None:
    file, export = tmp_path / "game.json", EXPORT.read_bytes()
    with pytest.raises(FileNotFoundError, match=r"game\.json"):
        load(file)
    file.write_text(json.dumps(json.loads(export), indent=2), encoding="utf-16")
    assert load(file).events == load(EXPORT).events
    for content, code in [
        (b"", "empty"),
        (export[:5000], "cut_off"),
        (b"<html>", "error_page"),
        (export * 2, "not_an_export"),
    ]:
        file.write_bytes(content)
        with pytest.raises(Refusal, match=f"^{code}: "):
            load(file)
