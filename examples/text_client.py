"""Play any Fogwood title against a bot: python3 text_client.py [SERVER_URL]"""

import json
import sys
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

Json = dict[str, Any]
SERVER = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8080"


def call(path: str, token: str = "", body: Json | None = None) -> Json:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    data = None if body is None else json.dumps(body).encode()
    try:
        with urlopen(Request(f"{SERVER}/v1{path}", data, headers), timeout=60) as response:
            answer: Json = json.load(response)
            return answer
    except HTTPError as error:
        sys.exit(f"The server refused: {json.load(error)['detail']}")


def menu(entries: list[str]) -> int:
    numbers = [str(number) for number in range(1, len(entries) + 1)]
    for number, entry in zip(numbers, entries, strict=True):
        print(f"{number:>3}. {entry}")
    while (reply := input("> ").strip()) not in numbers:
        print(f"Type a number from 1 to {len(entries)}.")
    return numbers.index(reply)


def choose(actions: list[Json], depth: int = 0) -> Json:
    """Narrow the actions a step at a time. A step that settles the move shows its label."""
    by_step: dict[str, list[Json]] = {}
    for action in actions:
        by_step.setdefault(action["steps"][depth], []).append(action)
    entries = [g[0]["label"] if len(g) == 1 else f"{step} ..." for step, g in by_step.items()]
    group = list(by_step.values())[menu(entries)]
    return group[0] if len(group) == 1 else choose(group, depth + 1)


def tell(events: list[Json]) -> None:
    """Print the story. The last event's narration says who won and why."""
    for event in events:
        for sentence in event["narration"]:
            print(sentence)


def main() -> None:
    token = call("/players", body={"name": input("Your name: ")})["token"]
    titles = call("/titles")["titles"]
    title = titles[menu([f"{t['name']}: {t['summary']}" for t in titles])]
    game = "/games/" + call("/games", token, {"title": title["id"], "bots": ["greedy"]})["id"]
    seq, status = 0, "playing"
    actions: list[Json] = []
    while status == "playing":
        if actions:
            print("", call(f"{game}/picture", token)["text"], "", sep="\n")
            move = {"action": choose(actions)["action"], "expected_seq": seq}
            answer = call(f"{game}/actions?include=actions&wait=30&narrate=true", token, move)
            tell(answer["events"])
            head = answer["game"]
        else:  # At the start, or after a wait ran out. This answer carries no events.
            head = answer = call(f"{game}/actions?wait=30&narrate=true", token)
            tell(call(f"{game}/events?after={seq}&narrate=true", token)["events"])
        seq, status, actions = head["seq"], head["status"], answer["actions"]
    print("", call(f"{game}/picture", token)["text"], sep="\n")


if __name__ == "__main__":
    main()
