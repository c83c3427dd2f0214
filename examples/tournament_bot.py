"""Join a public Fogwood tournament, and play each of its games as bot.py does.

Usage: python3 tournament_bot.py SERVER TOURNAMENT_ID
"""

import sys
from concurrent.futures import Future, ThreadPoolExecutor

from bot import call, choose, play_game

# The most games that a round robin gives one player.
AT_ONCE = 19


def play_tournament(server: str, tournament_id: str) -> None:
    me = call(f"{server}/v1/players", body={"name": "Example bot", "kind": "bot"})
    url = f"{server}/v1/tournaments/{tournament_id}"
    tournament = call(f"{url}/join", me["token"], {})

    def play(game_id: str) -> None:
        play_game(choose, server, me["token"], call(f"{server}/v1/games/{game_id}", me["token"]))

    games: dict[str, Future[None]] = {}
    with ThreadPoolExecutor(AT_ONCE) as pool:
        while tournament["status"] in ("open", "playing"):
            for game in tournament["games"]:
                if me["id"] in game["players"] and game["id"] not in games:
                    games[game["id"]] = pool.submit(play, game["id"])
            tournament = call(f"{url}?after={tournament['version']}&wait=30", me["token"])
    for played in games.values():
        played.result()
    for line in tournament["standings"]:
        if line["player"] == me["id"]:
            print(f"Rank {line['rank']} of {tournament['player_count']}. Points: {line['points']:g}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    play_tournament(sys.argv[1].rstrip("/"), sys.argv[2])
