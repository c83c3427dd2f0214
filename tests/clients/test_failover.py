"""The short form of failover.py."""

from collections.abc import Iterator

import pytest

from cluster import Cluster, patroni_cluster
from failover import WAYS, survive


@pytest.fixture(scope="module")
def cluster() -> Iterator[Cluster]:
    with patroni_cluster() as running:
        yield running


@pytest.mark.parametrize("way", WAYS)
def test_play_goes_on_with_nothing_lost_when_the_primary_is_killed(cluster: Cluster, way: str) -> None:
    survive(cluster, way, kills=1)
