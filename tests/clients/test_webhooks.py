"""Deliveries verify with the Standard Webhooks project's own library."""

from collections.abc import Iterator
from queue import Queue

import httpx
import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from harness import PATIENCE, TITLES, Call, Player, loopback

Receiver = tuple[str, Queue[Call]]


@pytest.fixture
def receiver() -> Iterator[Receiver]:
    deliveries: Queue[Call] = Queue()

    def accept(call: Call) -> httpx.Response:
        deliveries.put(call)
        return httpx.Response(204)

    with loopback(accept) as url:
        yield url, deliveries


def subscribe(player: Player, url: str, format: str = "json") -> tuple[str, Webhook]:
    added = player.post("/v1/me/webhooks", url=url, format=format)
    return added["id"], Webhook(added["secret"])


@pytest.mark.parametrize("title", TITLES)
def test_a_whole_games_deliveries_verify(http: httpx.Client, receiver: Receiver, title: str) -> None:
    url, deliveries = receiver
    ada, ben = Player(http, "Ada"), Player(http, 'Zoë "🐉"')
    _, webhook = subscribe(ada, url)
    path = ben.create(title, first_seat=0)
    game = ada.post(f"{path}/join")
    ids, waited = [], 0

    def expect(kind: str) -> None:
        call = deliveries.get(timeout=PATIENCE)
        notice = webhook.verify(call.body, call.headers)
        assert (notice["type"], notice["data"]["seq"]) == (kind, game["seq"])
        assert (notice["data"]["player"], notice["data"]["game"]["id"]) == (ada.id, game["id"])
        ids.append(call.headers["webhook-id"])

    while game["status"] == "playing":
        before, turn = game["waiting_on"], game["state"]["turn"]
        game = (ben, ada)[before[0]].move(path)
        # A turn is news even to a seat that was still deciding in the last turn's storm.
        new_turn = game["state"]["turn"] != turn and game["state"]["turn"]["seat"] == 1
        if 1 in game["waiting_on"] and (1 not in before or new_turn):
            expect("your_turn")
            waited += 1
    expect("game_over")
    assert waited > 5
    assert len(set(ids)) == len(ids)


@pytest.mark.parametrize("format", ["json", "slack", "discord"])
def test_a_delivery_verifies_only_as_sent_and_with_its_own_secret(
    http: httpx.Client, receiver: Receiver, format: str
) -> None:
    url, deliveries = receiver
    ada = Player(http, "Ada")
    webhook_id, webhook = subscribe(ada, url, format)
    _, another = subscribe(ada, url, format)
    ada.post(f"/v1/me/webhooks/{webhook_id}/test")
    call = deliveries.get(timeout=PATIENCE)
    assert webhook.verify(call.body, call.headers)

    later = str(int(call.headers["webhook-timestamp"]) + 1)
    for verifier, body, headers in [
        (webhook, call.body + b" ", call.headers),
        (webhook, call.body.swapcase(), call.headers),
        (webhook, call.body, call.headers | {"webhook-id": "another"}),
        (webhook, call.body, call.headers | {"webhook-timestamp": later}),
        (another, call.body, call.headers),
    ]:
        with pytest.raises(WebhookVerificationError, match="No matching signature"):
            verifier.verify(body, headers)
