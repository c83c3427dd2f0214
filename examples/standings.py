"""Work out a Fogwood tournament's standings from its export, as docs/tournaments.md says.

Usage: python3 standings.py FILE

It takes the results on trust. `fogwood verify FILE` checks them.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from itertools import permutations
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def standings(exports: Iterable[Json]) -> list[Json]:
    points: dict[str, Fraction] = defaultdict(Fraction)
    byes: dict[tuple[int, str], Fraction] = {}
    # A player, an opponent in one game, and how much of a win the player had over them.
    meetings: list[tuple[str, str, Fraction]] = []
    for export in exports:
        created, last = export["events"][0], export["events"][-1]
        players = {it["seat"]: it["player"] for it in export["events"] if it["type"] == "joined"}
        points |= {player: points[player] for player in players.values()}
        for player in created["tournament"]["byes"]:
            byes[created["tournament"]["round"], player] = Fraction(1, 1 if len(players) == 2 else 2)
        results = [] if last["type"] == "aborted" else last["outcomes"][-1]["results"]
        for one, other in permutations(results, 2):
            win = Fraction(1, 2) if one["rank"] == other["rank"] else Fraction(one["rank"] < other["rank"])
            meetings.append((players[one["seat"]], players[other["seat"]], win))
            points[players[one["seat"]]] += win / (len(results) - 1)
    for (_, player), bye in byes.items():
        points[player] += bye

    def score(player: str) -> tuple[Fraction, Fraction, Fraction]:
        met = [(points[opponent], win) for one, opponent, win in meetings if one == player]
        buchholz = sum((theirs for theirs, _ in met), Fraction())
        return points[player], buchholz, sum((theirs * win for theirs, win in met), Fraction())

    scores = {player: score(player) for player in points}
    lines = [
        {"player": player, "rank": 1 + sum(other > own for other in scores.values())}
        | dict(zip(["points", "buchholz", "sonneborn_berger"], map(float, own), strict=True))
        for player, own in scores.items()
    ]
    return sorted(lines, key=lambda line: (line["rank"], line["player"]))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for line in standings(map(json.loads, Path(sys.argv[1]).read_bytes().splitlines())):
        print(json.dumps(line))
