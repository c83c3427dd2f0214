"""Check an exported Fogwood game's commitment, chain, signature and dice, as docs/record.md says.

Usage: python check_export.py FILE...    (needs `pip install cryptography`)

It knows no rules, so it checks no shuffle, move or result. `fogwood verify` does.
"""

import hmac
import json
import re
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.ciphers import Cipher
from cryptography.hazmat.primitives.ciphers.algorithms import ChaCha20

Json = dict[str, Any]
FACES = {"dragonwood": (1, 2, 2, 3, 3, 4), "adventure_land": (1, 2, 3, 4, 5, 6)}


class CheckError(Exception):
    """The export was read, and does not hold."""


def require(holds: bool, cause: str) -> None:
    if not holds:
        raise CheckError(cause)


def as_logged(time: str) -> str:
    """The log's spelling of an instant. One that is finer than a millisecond stays as it is."""
    if not re.fullmatch(r"[\d-]{10}[T ][\d:]{8}(\.\d{1,3}0*)?(Z|[+-]\d\d:?\d\d)", time.upper()):
        return time
    instant = datetime.fromisoformat(time.upper()).astimezone(UTC)
    return instant.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def check_chain(seed: bytes, events: list[Json]) -> None:
    link = bytes(32)
    for seq, event in enumerate(events):
        body = {name: value for name, value in event.items() if name != "hash"}
        body |= {name: as_logged(body[name]) for name in ("at", "deadline") if name in body}
        text = json.dumps(body, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        link = hmac.digest(seed, link + text.encode(), "sha256")
        require(event["hash"] == link.hex(), f"chain: the hash of event {seq} does not follow")
        require(event["seq"] == seq, f"chain: event {seq} is numbered {event['seq']}")


def has_small_order(point: bytes) -> bool:
    y = int.from_bytes(point, "little") % 2**255
    return y * (y**2 - 1) * (121665 * y**4 - 243332 * y**2 + 121666) % (2**255 - 19) == 0


def check_receipt(export: Json) -> None:
    receipt, first, last = export["receipt"], export["events"][0], export["events"][-1]
    key, signature = bytes.fromhex(receipt["key"]), bytes.fromhex(receipt["signature"])
    weak = has_small_order(key) or has_small_order(signature[:32])
    require(not weak, "signature: the key or R is of small order")
    text = f"fogwood/receipt/1\n{receipt['id']}\n{receipt['seq']}\n{receipt['hash']}"
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, text.encode())
    except InvalidSignature:
        raise CheckError("signature: the receipt is not authentic") from None
    require(export["id"] == first["id"] == receipt["id"], "whole: the game's ids differ")
    signed = (receipt["seq"], receipt["hash"]) == (last["seq"], last["hash"])
    require(signed, "whole: the receipt is not for the last event")
    ended = [outcome["type"] for outcome in last["outcomes"][-1:]] == ["game_ended"]
    require(ended or last["type"] == "aborted", "whole: the log stops before the game's end")


def dice_words(seed: bytes, events: list[Json]) -> Iterator[int]:
    entropy = b"".join(sha256(e["entropy"].encode()).digest() for e in events if "entropy" in e)
    key = sha256(b"fogwood/key/1" + seed + entropy).digest()
    counter_and_stream = (0).to_bytes(8, "little") + (1).to_bytes(8, "little")
    stream = Cipher(ChaCha20(key, counter_and_stream), mode=None).encryptor()
    while True:
        yield int.from_bytes(stream.update(bytes(4)), "little")


def below(n: int, words: Iterator[int]) -> int:
    return next(word for word in words if word < 2**32 - 2**32 % n) % n


def faces_in(outcome: Json) -> list[int]:
    match outcome:
        case {"type": "attack_rolled", "dice": dice, "reroll": {"face": face}}:
            return [*dice, face]
        case {"type": "attack_rolled" | "swords_committed", "dice": dice}:
            return list(dice)
        case {"type": "die_rerolled", "face": face}:
            return [face]
    return []


def check_dice(seed: bytes, events: list[Json]) -> int:
    created, words, rolled = events[0], dice_words(seed, events), 0
    for event in events:
        where = f"dice: event {event['seq']}"
        if event["type"] == "started" and "fork" not in created:
            due = created["first_seat"] if "first_seat" in created else below(created["seats"], words)
            found = event["outcomes"][0]["seat"]
            require(found == due, f"{where} lets seat {found} begin, not seat {due}")
        for found in (face for outcome in event["outcomes"] for face in faces_in(outcome)):
            due = FACES[created["title"]][below(6, words)]
            require(found == due, f"{where} has a {found} where the seed gives a {due}")
            rolled += 1
    return rolled


def needs_format_2(event: Json) -> bool:
    added = {"by_operator", "claimed", "fork", "rated", "rating_range", "tournament"}
    marked = added & event.keys() or "holidays" in event.get("clock", {})
    return bool(marked) or event["type"] in ("reserved", "entropy_added")


def check(export: Json) -> str:
    """Say what holds, or raise `CheckError` at the first thing that does not."""
    if export["format"] not in ("fogwood-game/1", "fogwood-game/2"):
        raise ValueError(f"unknown format {export['format']}")
    seed, events = bytes.fromhex(export["seed"]), export["events"]
    if events[0]["title"] not in FACES or events[0]["rules_version"] != 1:
        raise ValueError("unknown title or rules version")
    committed = sha256(seed).hexdigest() == events[0]["commitment"]
    require(committed, "commitment: the seed is not the one committed to")
    check_chain(seed, events)
    fits = export["format"] == "fogwood-game/2" or not any(map(needs_format_2, events))
    require(fits, "form: the log needs format 2")
    check_receipt(export)
    rolled = check_dice(seed, events)
    return f"{len(events)} events and {rolled} dice hold, signed by {export['receipt']['key']}"


def without_repeats(members: list[tuple[str, Any]]) -> Json:
    if len(unique := dict(members)) < len(members):
        raise ValueError("an object has a key twice")
    return unique


def main(files: list[str]) -> int:
    failed = unreadable = False
    for file in files:
        try:
            content = json.loads(Path(file).read_bytes(), object_pairs_hook=without_repeats)
            for export in content if isinstance(content, list) and content else [content]:
                print(f"{file}: {check(export)}")
        except CheckError as cause:
            failed = True
            print(f"{file}: FAILED {cause}")
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as cause:
            unreadable = True
            print(f"{file}: unreadable as an export: {type(cause).__name__}: {cause}")
    return 1 if failed else 2 if unreadable else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
