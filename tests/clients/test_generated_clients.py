"""Standard generators make clients that type-check and play, from today's document and the released one."""

import json
import sys
from pathlib import Path

import httpx
import pytest

from harness import ROOT, SEED, TITLES, run

HERE = Path(__file__).parent
DOCUMENT = ROOT / "openapi/openapi.json"
RELEASED = ROOT / "tests/frozen/release-0.1/openapi.json"
Command = list[str | Path]


@pytest.fixture(scope="session", params=[DOCUMENT, RELEASED], ids=["today", "released"])
def document(request: pytest.FixtureRequest) -> Path:
    """Each client is generated again, in the same place, when this changes."""
    return Path(request.param)


@pytest.fixture(scope="session")
def python(document: Path) -> Command:
    output = ["--meta", "none", "--overwrite", "--output-path", str(HERE / "python/fogwood_client")]
    output += ["--config", str(HERE / "python/generator.yml")]
    run("openapi-python-client", "generate", "--fail-on-warning", "--path", document, *output)
    run("mypy", "--strict", HERE / "python/play.py")
    flags = ["--allow-new-fields"] if document == RELEASED else []
    return [sys.executable, HERE / "python/play.py", *flags]


@pytest.fixture(scope="session")
def typescript(document: Path) -> Command:
    project = HERE / "typescript"
    run("npm", "ci", "--no-audit", "--no-fund", cwd=project)
    run("npm", "run", "generate", "--", document, cwd=project)
    for script in ["build", "lint"]:
        run("npm", "run", script, cwd=project)
    return ["node", project / "generated/js/play.js"]


def test_the_server_serves_the_document_that_clients_are_made_from(http: httpx.Client) -> None:
    assert http.get("/openapi.json").json() == json.loads(DOCUMENT.read_bytes())


@pytest.mark.usefixtures("document")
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
