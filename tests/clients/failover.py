"""Kill the primary of a Patroni cluster again and again under two nodes, and check that nothing is lost."""

import argparse
import json
import signal
import statistics
from datetime import datetime
from itertools import pairwise

from cluster import Cluster, patroni_cluster
from crowd import TURN_SECONDS, Crowd, gather
from harness import binary, run, serve, temporary_home, until

WAYS = ["hosts", "haproxy"]
MOST_KILLS = 1000
# The clock of a game in which nobody moves. It outlasts only the moment before a kill.
ABSENT_SECONDS = 5


def survive_kill(cluster: Cluster, crowd: Crowd) -> float:
    """Kill the primary once, and return for how many seconds no move was acknowledged."""
    primary, death = cluster.wait_until_whole(), next(cluster.deaths)
    before = len(crowd.moves)
    crowd.plays_on()
    absent, _ = crowd.start_game("dragonwood", ABSENT_SECONDS)
    cluster.kill_primary(primary, death)
    crowd.plays_on()

    moves = sorted(crowd.moves[before:], key=lambda move: move.acknowledged_at)
    gaps = pairwise(move.acknowledged_at for move in moves)
    began, ended = max(gaps, key=lambda gap: gap[1] - gap[0])
    outage = ended - began
    assert outage > TURN_SECONDS, f"an outage of {outage:.1f} s would forfeit nobody, even uncredited"

    # Clocks still run: whoever stays away is forfeited, but is first given the outage back.
    timeouts = until(
        lambda: [event for event in crowd.log(absent) if event["type"] == "timed_out"],
    )
    credited = timeouts[0].get("credited_ms", 0) / 1000
    assert credited > TURN_SECONDS, f"only {credited} s of an outage of {outage:.1f} s were credited"

    middle = (began + ended) / 2
    in_doubt = sum(
        datetime.fromisoformat(move.event["at"]).timestamp() < middle < move.acknowledged_at for move in moves
    )
    print(
        f"Killed {primary.name} ({death}): {outage:.1f} s without writes, {credited:.1f} s credited, "
        f"{in_doubt} retries found their move stored",
        flush=True,
    )
    return outage


def survive(cluster: Cluster, way: str, kills: int) -> None:
    database = cluster.create_database(way, cluster.proxy if way == "haproxy" else cluster.hosts)
    with (
        serve("--database-url", database, log=cluster.folder / f"{way}-node1.log") as (one, _),
        serve("--database-url", database, log=cluster.folder / f"{way}-node2.log") as (other, _),
        gather([one, other]) as crowd,
    ):
        outages = [survive_kill(cluster, crowd) for _ in range(kills)]
        crowd.finish()
    with temporary_home() as home:
        audit = json.loads(run(binary(), "audit", "--json", "--database-url", database, "--data-dir", home))
    assert audit["games"] == len(crowd.games), f"{len(crowd.games)} games were created, but: {audit}"
    print(
        f"{way}: kills {kills}, games {len(crowd.games)}, moves acknowledged {len(crowd.moves)}, lost 0. "
        f"Seconds without writes: least {min(outages):.1f}, median {statistics.median(outages):.1f}, "
        f"most {max(outages):.1f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--kills", type=int, default=10, help=f"for each way, 1 to {MOST_KILLS} (default: 10)"
    )
    parser.add_argument("--way", choices=WAYS, help="how the nodes find the primary (default: each in turn)")
    arguments = parser.parse_args()
    if not 1 <= arguments.kills <= MOST_KILLS:
        parser.error(f"--kills must be from 1 to {MOST_KILLS}")
    # Stop the cluster on these as on Ctrl-C.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with patroni_cluster() as cluster:
        for way in [arguments.way] if arguments.way else WAYS:
            survive(cluster, way, arguments.kills)


if __name__ == "__main__":
    main()
