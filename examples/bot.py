"""A Fogwood bot for any title.

On a server:      python3 bot.py SERVER (TITLE | GAME_ID)
In a simulation:  fogwood simulate --title dragonwood --bots 'greedy,exec:python3 bot.py'
"""

import json
import sys
import time
import uuid
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

Json = dict[str, Any]
Chooser = Callable[[Json, list[Json]], Json]


def choose(game: Json, offers: list[Json]) -> Json:
    """Take the best odds, counting a move that needs no luck as an even chance."""
    return dict(max(offers, key=lambda offer: offer.get("odds", 0.5))["action"])


def call(url: str, token: str = "", body: Json | None = None) -> Any:
    """GET, or POST a body. Every try carries the same key, so a repeat cannot play twice."""
    headers = {"Content-Type": "application/json", "Idempotency-Key": str(uuid.uuid4())}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    request = Request(url, None if body is None else json.dumps(body).encode(), headers)
    for attempt in range(12):
        pause = min(0.1 * 2**attempt, 30)
        try:
            with urlopen(request, timeout=60) as answer:
                return json.load(answer)
        except HTTPError as refusal:
            if refusal.code not in (429, 502, 503, 504):
                problem = json.load(refusal)
                if refusal.code == 409 and "/actions" in url:
                    return None  # A clock or a resignation overtook this move.
                sys.exit(f"{problem['code']}: {problem['detail']}")
            pause, cause = float(refusal.headers.get("Retry-After", pause)), str(refusal)
        except (OSError, HTTPException) as error:
            cause = str(error)
        print(f"{url}: {cause}; trying again in {pause} s", file=sys.stderr)
        time.sleep(pause)
    sys.exit(f"{url}: giving up")


def keep(receipt: Json) -> None:
    """Add to the game's file of receipts, which `fogwood verify --receipt` holds its export to."""
    with Path(f"{uuid.UUID(receipt['id'])}.receipts.jsonl").open("a") as file:
        print(json.dumps(receipt), file=file)


def play_on_server(chooser: Chooser, server: str, what: str) -> None:
    token = call(f"{server}/v1/players", body={"name": "Example bot", "kind": "bot"})["token"]
    if what in [title["id"] for title in call(f"{server}/v1/titles")["titles"]]:
        game = call(f"{server}/v1/games", token, {"title": what, "bots": ["greedy"]})
    else:
        game = call(f"{server}/v1/games/{what}/join", token, {})
    play_game(chooser, server, token, game)


def play_game(chooser: Chooser, server: str, token: str, game: Json) -> None:
    url = f"{server}/v1/games/{game['id']}"
    print(f"Playing seat {game['you']} of {url}", flush=True)
    offers: list[Json] = []
    while game["status"] in ("open", "playing"):
        move = {"action": chooser(game, offers), "expected_seq": game["seq"]} if offers else None
        # The answer to a move comes with the next decision, so a move is one request.
        if move and (answer := call(f"{url}/actions?include=actions,receipt&wait=30", token, move)):
            game, offers = answer["game"], answer["actions"]
            keep(answer["receipt"])
        else:
            call(f"{url}/actions?wait=30", token)
            game = call(f"{url}?include=actions", token)
            offers = game.pop("actions")
    for result in game.get("results", []):
        print(f"Seat {result['seat']}: rank {result['rank']}, score {result['score']}")


def play_in_simulation(chooser: Chooser) -> None:
    for line in sys.stdin.buffer:
        question = json.loads(line)
        print(json.dumps({"action": chooser(question["game"], question["actions"])}), flush=True)


def main(chooser: Chooser) -> None:
    match sys.argv[1:]:
        case [server, what]:
            play_on_server(chooser, server.rstrip("/"), what)
        case [] if not sys.stdin.isatty():
            play_in_simulation(chooser)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main(choose)
