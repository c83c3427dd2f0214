"""Schemathesis finds no server error, and no answer that the OpenAPI document does not describe."""

import json
import os
from itertools import product
from pathlib import Path

import httpx
import pytest

from fuzz_guards import with_url
from harness import PATIENCE, ROOT, TITLES, fogwood, loopback, run

HERE = Path(__file__).parent
# These can only be refused here. The server has no way to send mail, and no game is 30 days old.
NEVER_SUCCEED = {"set_email", "change_email", "ask_for_reset", "reset_password", "claim"}


def test_fuzzed_requests_get_only_documented_answers(tmp_path: Path) -> None:
    log = tmp_path / "answers.jsonl"
    # A server of its own, which stops before the receiver does, so that no delivery outlives the receiver.
    with loopback(lambda _: httpx.Response(204)) as receiver, fogwood() as server:
        document = httpx.get(f"{server}/openapi.json", trust_env=False).json()
        report = run(
            *[
                "schemathesis",
                "--config-file",
                str(HERE / "schemathesis.toml"),
                "run",
                f"{server}/openapi.json",
            ],
            cwd=tmp_path,
            patience=3 * PATIENCE,
            PYTHONPATH=os.pathsep.join([str(HERE), str(ROOT / "examples")]),
            SCHEMATHESIS_HOOKS="fuzz_hooks",
            FUZZ_SERVER=server,
            FUZZ_RECEIVER=receiver,
            FUZZ_LOG=str(log),
        )
    print(report)
    answers = [json.loads(line) for line in log.read_text().splitlines()]
    successes = [(operation, game) for operation, status, game in answers if status < 300]
    documented = {
        operation["operationId"] for path in document["paths"].values() for operation in path.values()
    }
    assert {operation for operation, _ in successes} == documented - NEVER_SUCCEED
    reached = {tuple(game) for _, game in successes if game}
    assert reached >= set(product(TITLES, ["open", "playing", "finished", "aborted"]))


@pytest.mark.parametrize(
    ("body", "sent"),
    [
        ({"url": "fuzzed", "format": 7}, {"url": "receiver", "format": 7}),
        ({"url": ["fuzzed"]}, {"url": "receiver"}),
        (["fuzzed", "json"], []),
        ('{"url": "fuzzed"}', ""),
        (b'{"url": "fuzzed"}', b""),
        (("fuzzed",), None),
    ],
)
def test_a_fuzzed_webhook_can_name_only_the_receiver(body: object, sent: object) -> None:
    assert with_url(body, "receiver") == sent
