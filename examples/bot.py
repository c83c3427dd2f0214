"""A Fogwood bot for any title. Usage: python bot.py SERVER (TITLE | GAME_ID)"""

import json
import sys
import time
import uuid
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def call(url: str, token: str = "", body: dict[str, Any] | None = None) -> Any:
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
                if refusal.code == 409 and url.endswith("/actions"):
                    return None  # A clock or a resignation overtook this move.
                sys.exit(f"{problem['code']}: {problem['detail']}")
            pause, cause = float(refusal.headers.get("Retry-After", pause)), str(refusal)
        except (OSError, HTTPException) as error:
            cause = str(error)
        print(f"{url}: {cause}; trying again in {pause} s", file=sys.stderr)
        time.sleep(pause)
    sys.exit(f"{url}: giving up")


def choose(offers: list[dict[str, Any]]) -> Any:
    """Take the best odds, counting a move that needs no luck as an even chance."""
    return max(offers, key=lambda offer: offer.get("odds", 0.5))["action"]


def play(server: str, what: str) -> None:
    token = call(f"{server}/v1/players", body={"name": "Example bot"})["token"]
    if what in [title["id"] for title in call(f"{server}/v1/titles")["titles"]]:
        game = call(f"{server}/v1/games", token, {"title": what, "bots": ["greedy"]})
    else:
        game = call(f"{server}/v1/games/{what}/join", token, {})
    url = f"{server}/v1/games/{game['id']}"
    print(f"Playing seat {game['you']} of {url}", flush=True)
    while (turn := call(f"{url}/actions?wait=30", token))["status"] in ("open", "playing"):
        if turn["actions"]:
            call(f"{url}/actions", token, {"action": choose(turn["actions"]), "expected_seq": turn["seq"]})
    for result in call(url, token).get("results") or []:
        print(f"Seat {result['seat']}: rank {result['rank']}, score {result['score']}")


if __name__ == "__main__":
    play(sys.argv[1].rstrip("/"), sys.argv[2]) if len(sys.argv) == 3 else sys.exit(__doc__)
