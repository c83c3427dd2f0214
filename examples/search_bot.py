"""A bot that searches, for any title. It needs `pip install ./engine/python`, and runs as bot.py does.

In Adventure Land it tries each action on many guesses of what its seat cannot see, with `greedy` playing on
in every seat. After each round of guesses the worse half of the actions is dropped, until one is left.
"""

import math
from random import Random

from fogwood import Game

from bot import Json, main

# The playouts of one decision, and the turns that each looks ahead.
PLAYOUTS, TURNS = 600, 8
# `greedy`'s own choice gets these points in each playout, so that luck alone seldom overrules it.
HEAD_START = 0.25
# An action whose dice succeed less often than this is not worth a playout.
LEAST_ODDS = 0.35


def lead_after(guess: Game, seat: int, action: Json, seed: int) -> int:
    """How far `seat` is ahead of its best rival, some turns after `action`."""
    game = guess.copy()
    game.apply(seat, action)
    game.play_out("greedy", seed, turns=TURNS)
    scores = game.scores
    return scores.pop(seat) - max(scores)


def search(document: Json, offers: list[Json]) -> Json:
    # With its randomness drawn from the position, a simulation can be repeated.
    seat, chance = document["you"], Random(document["hash"])
    game = Game.from_view(document, chance.getrandbits(64))
    if game.title == "dragonwood":
        # Its cards pay off too late to show in a short playout's scores. The built-in search values them.
        return game.bot_action("search", seat, chance.getrandbits(64))
    usual = game.bot_action("greedy", seat, chance.getrandbits(64))
    others = [it["action"] for it in offers if it.get("odds", 1) >= LEAST_ODDS and it["action"] != usual]
    actions, totals = [usual, *others], [0.0] * (1 + len(others))

    left, rounds = list(range(len(actions))), math.ceil(math.log2(len(actions)))
    for _ in range(rounds):
        for _ in range(math.ceil(PLAYOUTS / rounds / len(left))):
            # Every action meets the same guess and the same dice.
            seed = chance.getrandbits(64)
            game.redeal(seat, seed)
            totals[0] += HEAD_START
            for index in left:
                totals[index] += lead_after(game, seat, actions[index], seed)
        left = sorted(left, key=lambda index: -totals[index])[: math.ceil(len(left) / 2)]
    return actions[left[0]]


if __name__ == "__main__":
    main(search)
