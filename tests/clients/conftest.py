from collections.abc import Iterator

import httpx
import pytest

from harness import PATIENCE, fogwood


@pytest.fixture(scope="session")
def server() -> Iterator[str]:
    with fogwood() as url:
        yield url


@pytest.fixture(scope="session")
def http(server: str) -> Iterator[httpx.Client]:
    with httpx.Client(base_url=server, timeout=PATIENCE, trust_env=False) as client:
        yield client
