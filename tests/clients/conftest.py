from collections.abc import Iterator
from pathlib import Path

import httpx
import pytest

from daemons import empty_postgres
from harness import PATIENCE, fogwood
from post import MailServer, Node, PushService, mail_server, node, push_service


@pytest.fixture(scope="session")
def server() -> Iterator[str]:
    with fogwood() as url:
        yield url


@pytest.fixture(scope="session")
def http(server: str) -> Iterator[httpx.Client]:
    with httpx.Client(base_url=server, timeout=PATIENCE, trust_env=False) as client:
        yield client


@pytest.fixture
def postgres() -> Iterator[Path]:
    with empty_postgres() as folder:
        yield folder


@pytest.fixture(scope="session")
def smtp() -> Iterator[MailServer]:
    with mail_server() as server:
        yield server


@pytest.fixture(scope="session")
def pushes() -> Iterator[PushService]:
    with push_service() as service:
        yield service


@pytest.fixture(scope="session")
def site(smtp: MailServer) -> Iterator[Node]:
    """A server that sends mail."""
    with node(*smtp.flags) as running:
        yield running
