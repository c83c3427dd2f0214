"""Standard generators make clients from openapi/ that type-check and play, with no hand edits."""

import json
import sys
from pathlib import Path

import httpx
import pytest

from harness import ROOT, SEED, TITLES, run

HERE = Path(__file__).parent
DOCUMENT = ROOT / "openapi/openapi.json"
Command = list[str | Path]


@pytest.fixture(scope="session")
def python() -> Command:
    output = ["--meta", "none", "--overwrite", "--output-path", str(HERE / "python/fogwood_client")]
    run("openapi-python-client", "generate", "--fail-on-warning", "--path", DOCUMENT, *output)
    run("mypy", "--strict", HERE / "python/play.py")
    return [sys.executable, HERE / "python/play.py"]


@pytest.fixture(scope="session")
def typescript() -> Command:
    project = HERE / "typescript"
    run("npm", "ci", "--no-audit", "--no-fund", cwd=project)
    for script in ["generate", "build", "lint"]:
        run("npm", "run", script, cwd=project)
    return ["node", project / "generated/js/play.js"]


def test_the_server_serves_the_document_that_clients_are_made_from(http: httpx.Client) -> None:
    assert http.get("/openapi.json").json() == json.loads(DOCUMENT.read_bytes())


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("language", ["python", "typescript"])
def test_a_generated_client_plays_a_whole_game(
    server: str, http: httpx.Client, request: pytest.FixtureRequest, language: str, title: str
) -> None:
    report = json.loads(run(*request.getfixturevalue(language), server, title, SEED))
    game = http.get(f"/v1/games/{report['id']}").json()
    assert (game["title"], game["status"]) == (title, "finished")
    assert report["scores"] == [player["score"] for player in game["state"]["players"]]
    events = http.get(f"/v1/games/{report['id']}/export").json()["events"]
    dice = [face for event in events for outcome in event["outcomes"] for face in outcome.get("dice", [])]
    assert report["dice"] == len(dice) > 0
