"""Loaded by Schemathesis. Leads its requests to real games, and keeps them from hanging or calling out."""

import json
import os
from random import Random
from typing import Any

import httpx
import schemathesis
from schemathesis import Case, HookContext, Response

from bot import choose
from fuzz_guards import shorten_wait, uuid_in, with_url
from fuzz_valid import Valid
from harness import PATIENCE, TITLES, Player

RECEIVER = os.environ["FUZZ_RECEIVER"]
STAGES = ["open", "joinable", "guest", "full", "playing", "waiting", "private", "finished", "aborted"]
# The stage at which each of these can succeed.
FITTING = {
    "abort": "open",
    "act": "playing",
    "add_bots": "open",
    "export": "finished",
    "join": "joinable",
    "leave": "guest",
    "rematch": "finished",
    "resign": "playing",
    "share": "finished",
    "start": "full",
    "unshare": "finished",
}

http = httpx.Client(base_url=os.environ["FUZZ_SERVER"], timeout=PATIENCE, trust_env=False)
me, rival = Player(http, "Fuzzer"), Player(http, "Rival")
my_token_id = uuid_in(me.get("/v1/me/tokens")["tokens"][0]["id"])
my_webhook_id = me.post("/v1/me/webhooks", url=RECEIVER)["id"]
valid = Valid(http, me, rival, RECEIVER)
chance = Random(1)
games: dict[tuple[str, str], str] = {}


def set_up(title: str, stage: str) -> str:
    if stage in ("joinable", "private"):
        return rival.create(title, visibility="private" if stage == "private" else "public")
    if stage == "guest":
        path = rival.create(title, seats=3)
        me.post(f"{path}/join")
        return path
    if stage == "finished":
        path = me.create(title, first_seat=0, bots=["greedy"])
        while (turn := me.get(f"{path}/actions?wait=30"))["actions"]:
            me.post(f"{path}/actions", action=choose({}, turn["actions"]))
        return path
    clock = {"turn_seconds": 86400}
    path = me.create(title, first_seat=int(stage == "waiting"), auto_start=stage != "full", clock=clock)
    if stage == "aborted":
        me.post(f"{path}/abort")
    elif stage != "open":
        rival.post(f"{path}/join")
    return path


def lead_to_a_game(case: Case[Any], operation: str) -> None:
    title = chance.choice(TITLES)
    stage = FITTING[operation] if operation in FITTING and chance.random() < 0.5 else chance.choice(STAGES)
    if operation == "stream_game" and ("after" in case.query or "Last-Event-ID" in case.headers):
        # Resumed at the head of a live game, a stream would have nothing to say.
        stage = "finished"
    if (title, stage) not in games:
        games[title, stage] = set_up(title, stage)
    path = games[title, stage]
    case.path_parameters["id"] = path.split("/")[-1]
    # A fuzzed body is seldom legal, and the answers to legal ones need checking too.
    if FITTING.get(operation) == stage and isinstance(case.body, dict) and chance.random() < 0.3:
        offers = me.get(f"{path}/actions")["actions"] if operation == "act" else []
        case.body = {"action": chance.choice(offers)["action"]} if offers else {}


@schemathesis.hook
def before_load_schema(context: HookContext, raw_schema: dict[str, Any]) -> None:
    """OpenAPI 3.1 can only call a stream a string. Schemathesis checks it a message at a time."""
    for path in raw_schema["paths"].values():
        for operation in path.values():
            stream = operation["responses"].get("200", {}).get("content", {}).get("text/event-stream")
            if stream:
                data = {"contentMediaType": "application/json", "contentSchema": stream["x-message-schema"]}
                stream["schema"] = {"type": "object", "required": ["data"], "properties": {"data": data}}


@schemathesis.hook
def before_call(context: HookContext, case: Case[Any], kwargs: dict[str, Any]) -> None:
    operation, ids = case.operation.definition.raw["operationId"], case.path_parameters
    if "webhooks" in case.path:
        case.body = with_url(case.body, RECEIVER)
    if "push" in case.path:
        case.body = with_url(case.body, RECEIVER, "endpoint")
    shorten_wait(case.query)
    # Whoever these succeed for is changed for good, so each has a player of its own.
    caller = Player(http, "Passing") if case.path in ("/v1/me", "/v1/me/account") else me
    # The rest keep the ids, and the lack of a token, that Schemathesis gave them.
    if chance.random() < 0.9:
        case.headers.pop("X-Fogwood-Token", None)
        case.headers.update(caller.headers)
    real = chance.random() < 0.9
    # A key that was used before, or a made-up cursor, is refused before the rest of the request is looked at.
    if case.headers.get("Idempotency-Key") and chance.random() < 0.7:
        case.headers["Idempotency-Key"] = chance.randbytes(8).hex()
    if chance.random() < 0.5:
        case.query.pop("cursor", None)
    if real and uuid_in(ids.get("id")) and case.path.startswith("/v1/games"):
        lead_to_a_game(case, operation)
    if (token_id := uuid_in(ids.get("token_id"))) and (real or token_id == my_token_id):
        ids["token_id"] = me.post("/v1/me/tokens")["id"]
    if uuid_in(ids.get("webhook_id")) and case.method.upper() == "DELETE":
        ids["webhook_id"] = me.post("/v1/me/webhooks", url=RECEIVER)["id"]
    elif real and uuid_in(ids.get("webhook_id")):
        ids["webhook_id"] = my_webhook_id
    if chance.random() < 0.4:
        for part, value in valid.parts(operation).items():
            setattr(case, part, value)


@schemathesis.hook
def after_call(context: HookContext, case: Case[Any], response: Response) -> None:
    operation, path = (
        case.operation.definition.raw["operationId"],
        f"/v1/games/{case.path_parameters.get('id')}",
    )
    reached = next((key for key, game in games.items() if game == path), None)
    with open(os.environ["FUZZ_LOG"], "a") as log:
        print(json.dumps([operation, response.status_code, reached]), file=log)
    if response.status_code >= 300 or case.method.upper() != "POST":
        return
    if reached and reached[1] not in ("finished", "aborted"):
        del games[reached]
    # Left alone, webhooks would multiply every notice, and games of bots would take all the CPU.
    if operation == "add_webhook":
        http.delete(f"/v1/me/webhooks/{response.json()['id']}", headers=me.headers).raise_for_status()
    if operation in ("create_game", "fork"):
        ending = "abort" if response.json()["you"] is None else "resign"
        http.post(f"/v1/games/{response.json()['id']}/{ending}", headers=me.headers)
