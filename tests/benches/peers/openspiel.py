"""Prints the decisions a second of uniformly random play in OpenSpiel's hearts, on one core.

Usage: python openspiel.py SECONDS

Each game is dealt and played wholly in C++, and Python only starts it. Dealing is timed, as it is
for Fogwood, but a card dealt is not a decision.
"""

import sys
import time

import pyspiel

SAMPLE = 300


def decisions_a_second(seconds: float) -> float:
    game = pyspiel.load_game("hearts")
    players = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]

    def play(seed: int) -> pyspiel.State:
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, players, seed)
        return state

    # Reading a history is slow, so decisions are told from chance only in an untimed sample.
    steps = [step for seed in range(SAMPLE) for step in play(seed).full_history()]
    chosen = sum(step.player != pyspiel.PlayerId.CHANCE for step in steps) / len(steps)

    games = moves = 0
    start = time.perf_counter()
    while time.perf_counter() < start + seconds:
        moves += play(games).move_number()
        games += 1
    return moves * chosen / (time.perf_counter() - start)


if __name__ == "__main__":
    print(decisions_a_second(float(sys.argv[1])))
