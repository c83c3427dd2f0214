"""The checker that was written from docs/record.md agrees with the engine, and notices tampering."""

import hmac
import json
from collections.abc import Callable
from pathlib import Path

import httpx
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from bot import choose
from check_export import Json, has_small_order, main
from harness import TITLES, Player

FROZEN = Path(__file__).parents[1] / "frozen"
DRAGONWOOD, ADVENTURE_LAND = "dragonwood-house.json", "adventure-land-house-fellowship.json"
Verdict = Callable[[Json | bytes], tuple[int, str]]


@pytest.fixture
def verdict(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> Verdict:
    def run(export: Json | bytes) -> tuple[int, str]:
        file = tmp_path / "game.json"
        file.write_bytes(export if isinstance(export, bytes) else json.dumps(export).encode())
        return main([str(file)]), capsys.readouterr().out.removeprefix(f"{file}: ")

    return run


def frozen(name: str) -> Json:
    return dict(json.loads((FROZEN / name).read_bytes()))


def resealed(export: Json) -> Json:
    """What a dishonest operator would do after an edit: chain the log again, and sign it."""
    link = bytes(32)
    for event in export["events"]:
        del event["hash"]
        text = json.dumps(event, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        link = hmac.digest(bytes.fromhex(export["seed"]), link + text.encode(), "sha256")
        event["hash"] = link.hex()
    key, seq = Ed25519PrivateKey.from_private_bytes(bytes(32)), export["events"][-1]["seq"]
    signature = key.sign(f"fogwood/receipt/1\n{export['id']}\n{seq}\n{link.hex()}".encode())
    public = key.public_key().public_bytes_raw()
    export["receipt"].update(seq=seq, hash=link.hex(), key=public.hex(), signature=signature.hex())
    return export


@pytest.mark.parametrize("file", sorted(FROZEN.glob("*.json")), ids=lambda file: file.stem)
def test_a_frozen_game_holds_as_written_and_reformatted(file: Path, verdict: Verdict) -> None:
    export = frozen(file.name)
    status, report = verdict(file.read_bytes())
    assert status == 0
    assert report.startswith(f"{len(export['events'])} events")
    assert export["receipt"]["key"] in report
    assert verdict(json.dumps(export, indent=2, sort_keys=True).encode("utf-16")) == (0, report)


def test_a_game_that_another_key_signed_holds_and_names_that_key(verdict: Verdict) -> None:
    export = resealed(frozen(DRAGONWOOD))
    status, report = verdict(export)
    assert status == 0
    assert export["receipt"]["key"] in report
    assert frozen(DRAGONWOOD)["receipt"]["key"] not in report


@pytest.mark.parametrize("addition", ["operator-abort", "claim", "holiday", "reserved", "entropy", "fork"])
def test_an_addition_of_format_2_does_not_hold_in_format_1(addition: str, verdict: Verdict) -> None:
    export = frozen(next(FROZEN.glob(f"*-{addition}.json")).name) | {"format": "fogwood-game/1"}
    assert verdict(export) == (1, "FAILED form: the log needs format 2\n")


@pytest.mark.parametrize("title", TITLES)
def test_a_hosts_entropy_and_a_fork_hold_only_in_format_2(
    title: str, http: httpx.Client, verdict: Verdict
) -> None:
    ada = Player(http, "Ada")
    game = ada.create(title, bots=["greedy"], auto_start=False)
    ada.post(f"{game}/entropy", entropy="mine")
    start = ada.post(f"{game}/start")["seq"]
    for _ in range(2):
        while (turn := ada.get(f"{game}/actions?wait=30"))["actions"]:
            ada.post(f"{game}/actions", action=choose({}, turn["actions"]))
        export = ada.get(f"{game}/export")
        status, report = verdict(export)
        assert status == 0
        assert title != "dragonwood" or " 0 dice" not in report
        assert verdict(export | {"format": "fogwood-game/1"}) == (1, "FAILED form: the log needs format 2\n")
        game = "/v1/games/" + ada.post(f"{game}/fork", at=start + 4, seat=0, bots=["greedy"])["id"]


def test_the_same_instant_holds_in_any_spelling_and_in_an_array(verdict: Verdict) -> None:
    export = frozen("dragonwood-house-forfeit.json")
    text = json.dumps([export])
    for zone in ("0000+00:00", "+0000"):
        assert verdict(text.replace('Z"', f'{zone}"').encode()) == verdict(export)
    assert verdict(text.replace('Z"', '0000001Z"').encode())[0] == 1


EDITS: list[tuple[Callable[[Json], object], str]] = [
    (lambda e: e.update(seed="00" * 32), "commitment: the seed is not the one committed to"),
    (lambda e: e["events"][9].update(at="2030-01-01T00:00:00.000Z"), "chain: the hash of event 9 "),
    (lambda e: e["events"].pop(5), "chain: the hash of event 5 "),
    (lambda e: (e["events"].pop(5), resealed(e)), "chain: event 5 is numbered 6"),
    (lambda e: e["receipt"].update(seq=3), "signature: the receipt is not authentic"),
    (
        lambda e: e["receipt"].update(key="01" + "00" * 31, signature="01" + "00" * 63),
        "signature: the key or R is of small order",
    ),
    (lambda e: e.update(receipt=frozen(ADVENTURE_LAND)["receipt"]), "whole: the game's ids differ"),
    (lambda e: e["events"].pop(), "whole: the receipt is not for the last event"),
    (lambda e: (e["events"].pop(), resealed(e)), "whole: the log stops before the game's end"),
    (lambda e: (e["events"][1].update(entropy="another"), resealed(e)), "dice: event "),
]


@pytest.mark.parametrize(("edit", "cause"), EDITS, ids=[cause for _, cause in EDITS])
def test_a_tampered_copy_fails_with_its_cause(
    edit: Callable[[Json], object], cause: str, verdict: Verdict
) -> None:
    export = frozen(DRAGONWOOD)
    edit(export)
    status, report = verdict(export)
    assert status == 1
    assert report.startswith(f"FAILED {cause}")


@pytest.mark.parametrize(
    ("kind", "path"),
    [
        ("first_seat_settled", ["seat"]),
        ("attack_rolled", ["dice", 0]),
        ("attack_rolled", ["reroll", "face"]),
        ("swords_committed", ["dice", 0]),
        ("die_rerolled", ["face"]),
    ],
)
def test_a_loaded_die_is_caught_though_the_log_was_signed_again(
    kind: str, path: list[str | int], verdict: Verdict
) -> None:
    export, seq, holder = next(
        (export, event["seq"], outcome)
        for export in (frozen(file.name) for file in sorted(FROZEN.glob("*.json")))
        for event in export["events"]
        for outcome in event["outcomes"]
        if outcome["type"] == kind and outcome.get(path[0])
    )
    for step in path[:-1]:
        holder = holder[step]
    holder[path[-1]] = holder[path[-1]] % 4 + 1
    status, report = verdict(resealed(export))
    assert status == 1
    assert report.startswith(f"FAILED dice: event {seq} ")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"<html>", "JSONDecodeError"),
        (b'{"status": 409}', "'format'"),
        (b'{"format": "fogwood-game/3"}', "unknown format fogwood-game/3"),
        (b'{"seed": "00", "seed": "01"}', "an object has a key twice"),
    ],
)
def test_what_is_no_export_is_not_called_tampering(text: bytes, cause: str, verdict: Verdict) -> None:
    status, report = verdict(text)
    assert status == 2
    assert cause in report


def test_points_of_each_small_order_are_known() -> None:
    order_eight = "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05"
    for point in ["01" + "00" * 31, "ec" + "ff" * 30 + "7f", "00" * 31 + "80", order_eight]:
        assert has_small_order(bytes.fromhex(point))
    assert not has_small_order(bytes.fromhex("58" + "66" * 31))
