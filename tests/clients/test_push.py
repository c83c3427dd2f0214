"""Web Push, checked and decrypted by other people's libraries."""

from collections.abc import Callable

import pytest

from harness import Player, fogwood, temporary_home, until
from post import PASSWORD, Device, Node, PushService, base64url, begin, invite, node, page_of


def test_a_push_says_what_the_others_did_and_then_who_won(site: Node, pushes: PushService) -> None:
    ada, ben = Player(site.http, "Ada"), Player(site.http, "Ben")
    phone = pushes.subscribe(ada)
    game = begin(ada, "adventure_land", ben)
    site.settle(ada)
    game_id = game.rsplit("/", 1)[1]
    assert game_id.replace("-", "") not in str(phone.calls[0].headers).replace("-", "")
    assert int(phone.calls[0].headers["ttl"]) > 21 * 86400, "it must outlast a holiday"
    assert phone.take() == [
        {
            "type": "your_turn",
            "title": "It is your turn in Adventure Land with Ben",
            "body": "The game has begun.",
            "url": page_of(site, game),
            "tag": game_id,
            "game_id": game_id,
        }
    ]
    ada.take_turn(game)
    ben.take_turn(game)
    site.settle(ada)
    assert [push["body"][:10] for push in phone.take()] == ["Ben moves "]
    ben.post(f"{game}/resign")
    site.settle(ada)
    (push,) = phone.take()
    assert (push["type"], push["tag"]) == ("game_over", game_id)
    assert push["body"].startswith("The game is over.")
    assert "Ada wins" in push["body"]


def test_every_node_has_the_same_key_also_after_a_restart(pushes: PushService) -> None:
    with temporary_home() as home:
        with node(data_dir=home / "data") as first, fogwood("--database-url", first.database_url) as second:
            ada = Player(first.http, "Ada")
            phone = pushes.subscribe(ada)
            assert first.http.get(f"{second}/v1/server").json()["push_key"] == phone.server_key
        with node(data_dir=home / "data") as again:
            ada.http = again.http
            ada.post(f"{phone.path}/test")
            again.settle(ada)
            assert [push["type"] for push in phone.take()] == ["test"]


@pytest.mark.parametrize("status", [404, 410])
def test_a_subscription_that_is_gone_is_removed(site: Node, pushes: PushService, status: int) -> None:
    ada = Player(site.http, "Ada")
    phone, laptop = pushes.subscribe(ada), pushes.subscribe(ada)
    phone.status = status
    invite(Player(site.http, "Ben"), "dragonwood", ada)
    site.settle(ada)
    assert len(phone.take()) == len(laptop.take()) == 1
    assert [it["endpoint"] for it in ada.get("/v1/me/push")["subscriptions"]] == [laptop.endpoint]


def test_a_failed_push_is_tried_again_unless_its_turn_was_played(site: Node, pushes: PushService) -> None:
    ada, ben = Player(site.http, "Ada"), Player(site.http, "Ben")
    phone = pushes.subscribe(ada)
    phone.status = 500
    played, waiting = (begin(ada, "dragonwood", ben) for _ in range(2))
    until(lambda: len(phone.calls) >= 2)
    ada.take_turn(played)
    phone.calls.clear()
    phone.status = 201
    site.settle(ada)
    assert {push["url"] for push in phone.take()} == {page_of(site, waiting)}


def test_subscribing_again_renews_and_does_not_double(site: Node, pushes: PushService) -> None:
    ada = Player(site.http, "Ada")
    phone = pushes.subscribe(ada, kinds=["invited"])
    phone.auth = bytes(16)
    assert ada.post("/v1/me/push", **phone.subscription())["kinds"] == ["invited"]
    invite(Player(site.http, "Ben"), "dragonwood", ada)
    site.settle(ada)
    assert [push["type"] for push in phone.take()] == ["invited"]


def test_the_address_guard_refuses_a_private_endpoint(pushes: PushService) -> None:
    with node(strict=True) as site:
        ada, phone = Player(site.http, "Ada"), pushes.device(site.http)
        secure = phone.endpoint.replace("http:", "https:")
        for endpoint in phone.endpoint, secure, secure.replace("127.0.0.1", "localhost"):
            refusal = ada.refusal("POST", "/v1/me/push", **phone.subscription() | {"endpoint": endpoint})
            assert refusal["code"] == "invalid_webhook_url"
        assert ada.get("/v1/me/push")["subscriptions"] == []


@pytest.mark.parametrize(
    "keys", [{"auth": "AAAA"}, {"p256dh": "not base64"}, {"p256dh": base64url(b"\4" + b"\1" * 64)}]
)
def test_keys_that_cannot_work_are_refused(site: Node, pushes: PushService, keys: dict[str, str]) -> None:
    subscription = pushes.device(site.http).subscription()
    subscription["keys"] |= keys
    assert Player(site.http, "Ada").refusal("POST", "/v1/me/push", **subscription)["status"] == 400


def subscribed_with(token: str, player: Player, pushes: PushService) -> Device:
    own, player.headers = player.headers, {"Authorization": f"Bearer {token}"}
    device = pushes.subscribe(player)
    player.headers = own
    return device


# Each gives a token that can subscribe, and what ends it.
Grant = tuple[str, Callable[[], object]]


def own_token(ada: Player) -> Grant:
    made = ada.post("/v1/me/tokens", label="phone", scopes=["notices"])
    return made["token"], lambda: ada.delete(f"/v1/me/tokens/{made['id']}")


def app(ada: Player) -> Grant:
    client = {"client_id": "buddy"}
    codes = ada.http.post("/oauth/device_authorization", data=client | {"scope": "notices"}).json()
    ada.post("/v1/me/consents", user_code=codes["user_code"], allow=True)
    grant = {
        "grant_type": "urn:ietf:params:oauth:grant-type:device_code",
        "device_code": codes["device_code"],
    }
    token = ada.http.post("/oauth/token", data=client | grant).json()["access_token"]
    return token, lambda: ada.delete(f"/v1/me/apps/{ada.get('/v1/me/apps')['apps'][0]['id']}")


def recovery(ada: Player) -> Grant:
    login = {"handle": f"p{ada.id[:18]}", "password": PASSWORD}
    code = ada.put("/v1/me/account", **login)["recovery_code"]

    def recover() -> None:
        token = ada.post("/v1/recoveries", recovery_code=code, **login)["token"]
        ada.headers = {"Authorization": f"Bearer {token}"}

    return ada.post("/v1/sessions", **login)["token"], recover


@pytest.mark.parametrize("grant", [own_token, app, recovery])
def test_a_subscription_ends_with_its_token(
    site: Node, pushes: PushService, grant: Callable[[Player], Grant]
) -> None:
    ada, ben = Player(site.http, "Ada"), Player(site.http, "Ben")
    token, end = grant(ada)
    phone = subscribed_with(token, ada, pushes)
    invite(ben, "dragonwood", ada)
    site.settle(ada)
    assert len(phone.take()) == 1
    end()
    invite(ben, "dragonwood", ada)
    site.settle(ada)
    assert phone.take() == []
    assert ada.get("/v1/me/push")["subscriptions"] == []


@pytest.mark.parametrize(("character", "whole"), [("🐉", False), ("語", True), ('"', True)])
def test_the_longest_message_fits(site: Node, pushes: PushService, character: str, whole: bool) -> None:
    ada, ben = Player(site.http, "Ada"), Player(site.http, "🐉" * 32)
    phone, text = pushes.subscribe(ada, kinds=["message"]), character * 1000
    ben.post(f"{begin(ada, 'dragonwood', ben)}/messages", text=text)
    site.settle(ada)
    (push,) = phone.take()
    assert push["body"] == (text if whole else f"{character * 750}…")
