"""Kinds of notice and digests, which work alike by mail, push and webhook."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import httpx
import pytest

from harness import Call, Json, Player, loopback, until
from post import DIGEST, MailServer, Node, PushService, begin, invite, kinds_in, page_of

FIRST_FOUR = ["your_turn", "time_running_out", "invited", "game_over"]
ALL = [*FIRST_FOUR, "ready_to_start", "declined", "timed_out", "message"]


@dataclass
class Channel:
    medium: str
    site: Node
    player: Player
    path: str
    # The kinds of notice in each delivery since it was last called.
    arrivals: Callable[[], list[list[str]]]

    def told(self) -> list[list[str]]:
        self.site.settle(self.player)
        return self.arrivals()


@pytest.fixture(params=["mail", "push", "webhook"])
def channel(
    request: pytest.FixtureRequest, site: Node, smtp: MailServer, pushes: PushService
) -> Iterator[Channel]:
    ada, posts = Player(site.http, "Ada"), list[Json]()

    def accept(call: Call) -> httpx.Response:
        posts.append(json.loads(call.body))
        return httpx.Response(204)

    def mailed() -> list[list[str]]:
        return [kinds_in(mail.text) for mail in smtp.take(address)]

    def pushed() -> list[list[str]]:
        return [
            (kinds_in(it["body"]) or kinds_in(it["title"])) if it["type"] == "digest" else [it["type"]]
            for it in phone.take()
        ]

    def posted() -> list[list[str]]:
        taken = [posts.pop(0) for _ in range(len(posts))]
        return [[notice["type"] for notice in it.get("notices", [it])] for it in taken]

    if request.param == "mail":
        address = smtp.subscribe(ada)
        yield Channel("mail", site, ada, "/v1/me/email", mailed)
    elif request.param == "push":
        phone = pushes.subscribe(ada)
        yield Channel("push", site, ada, phone.path, pushed)
    else:
        with loopback(accept) as url:
            path = f"/v1/me/webhooks/{ada.post('/v1/me/webhooks', url=url)['id']}"
            yield Channel("webhook", site, ada, path, posted)


def all_but_the_clock(channel: Channel) -> list[str]:
    """Cause a notice of each kind that needs no clock, and return those that came."""
    ada, ben, told = channel.player, Player(channel.site.http, "Ben"), list[list[str]]()
    invite(ben, "dragonwood", ada)
    game = invite(ada, "dragonwood", ben, auto_start=False, visibility="public")
    for player, verb in (ben, "leave"), (ben, "join"), (ada, "start"), (ben, "messages"), (ben, "resign"):
        told += channel.told()
        player.post(f"{game}/{verb}", **{"text": "Good luck"} if verb == "messages" else {})
    return [kind for (kind,) in told + channel.told()]


def test_a_person_gets_every_kind_and_a_webhook_the_first_four_until_they_choose(channel: Channel) -> None:
    every = ["invited", "declined", "ready_to_start", "your_turn", "message", "game_over"]
    default = FIRST_FOUR if channel.medium == "webhook" else ALL
    assert channel.player.patch(channel.path)["kinds"] == default
    assert all_but_the_clock(channel) == [kind for kind in every if kind in default]
    channel.player.patch(channel.path, kinds=["message", "ready_to_start", "declined"])
    assert all_but_the_clock(channel) == ["declined", "ready_to_start", "message"]


def test_a_player_is_warned_and_then_told_that_time_ran_out(channel: Channel) -> None:
    ada, ben = channel.player, Player(channel.site.http, "Ben")
    ada.patch(channel.path, kinds=["timed_out", "time_running_out"])
    begin(ada, "dragonwood", ben, clock={"turn_seconds": 1, "on_timeout": "forfeit"})
    told = list[list[str]]()

    def timed_out() -> bool:
        told.extend(channel.told())
        return ["timed_out"] in told

    until(timed_out)
    # A warning that a busy server has not sent in time is dropped.
    assert told in ([["timed_out"]], [["time_running_out"], ["timed_out"]])


def test_a_digest_has_only_what_is_still_news_and_has_it_once(channel: Channel) -> None:
    site, ada, ben = channel.site, channel.player, Player(channel.site.http, "Ben")
    assert ada.patch(channel.path, kinds=ALL, digest=DIGEST)["digest"] == DIGEST
    played, _, ended = (begin(ada, "dragonwood", ben) for _ in range(3))
    invite(ben, "adventure_land", ada)
    ben.post(f"{played}/messages", text="Your move")
    assert channel.told() == []
    ada.get(f"{played}/messages")
    ada.take_turn(played)
    ben.post(f"{ended}/resign")

    site.send_digests(ada)
    assert [sorted(kinds) for kinds in channel.told()] == [["game_over", "invited", "your_turn"]]
    site.send_digests(ada)
    assert channel.told() == []

    # What is held when the digest is turned off comes at once.
    ben.take_turn(played)
    assert channel.told() == []
    ada.patch(channel.path, digest=None)
    assert channel.told() == [["your_turn"]]
    assert site.digests_due(ada) == []


def test_a_deleted_message_hides_no_other_from_a_digest(channel: Channel) -> None:
    ada, ben = channel.player, Player(channel.site.http, "Ben")
    ada.patch(channel.path, kinds=["message"], digest=DIGEST)
    talk = f"{begin(ada, 'dragonwood', ben)}/messages"
    ben.post(talk, text="I am away on Friday")
    regretted = ben.post(talk, text="Wrong window")
    assert channel.told() == []
    ben.delete(f"{talk}/{regretted['id']}")
    channel.site.send_digests(ada)
    assert channel.told() == [["message"]]


def test_a_digest_of_one_game_leads_to_it_with_all_that_was_said(
    site: Node, smtp: MailServer, pushes: PushService
) -> None:
    ada, ben = Player(site.http, "Ada"), Player(site.http, "Ben")
    address, phone = smtp.subscribe(ada, digest=DIGEST), pushes.subscribe(ada, digest=DIGEST)
    game = begin(ada, "dragonwood", ben)
    for player, text in (ben, "One"), (ada, "Two"), (ben, "Three"):
        player.post(f"{game}/messages", text=text)
    site.send_digests(ada)
    (mail,), (push,) = smtp.take(address), phone.take()
    assert mail.subject == push["title"] == "It is your turn in Dragonwood with Ben"
    assert mail.link("/games/") == push["url"] == page_of(site, game)
    assert kinds_in(mail.text) == kinds_in(push["body"]) == ["your_turn", "message"]
    assert re.findall("^> (.*)", mail.text, re.MULTILINE)[-1] == "Three"


@pytest.mark.parametrize(
    ("given", "zone"),
    [
        ("america/new_york", "America/New_York"),
        ("Australia/Lord_Howe", "Australia/Lord_Howe"),
        ("Asia/Calcutta", "Asia/Kolkata"),
        ("Europe/Kiev", "Europe/Kyiv"),
        ("CET", "Europe/Brussels"),
    ],
)
def test_a_digest_comes_due_at_the_players_own_hour(
    site: Node, pushes: PushService, given: str, zone: str
) -> None:
    ada, hour = Player(site.http, "Ada"), (datetime.now(ZoneInfo(zone)).hour + 12) % 24
    # Some nights skip this hour.
    hour = max(hour, 4)
    pushes.subscribe(ada, digest={"hour": hour, "time_zone": given})
    assert ada.get("/v1/me/push")["subscriptions"][0]["digest"]["time_zone"] == zone
    (due,) = site.digests_due(ada)
    assert f"{due.astimezone(ZoneInfo(zone)):%H:%M}" == f"{hour:02}:00"
    assert timedelta() < due - datetime.now(UTC) < timedelta(days=1)


@pytest.mark.parametrize(
    "wish",
    [
        {"kinds": ["digest"]},
        {"digest": {"hour": 24, "time_zone": "UTC"}},
        {"digest": {"hour": 8, "time_zone": "Fogwood/Swamp"}},
        {"digest": {"hour": 8, "time_zone": "UTC\0"}},
    ],
)
def test_a_wish_that_cannot_be_met_is_refused(site: Node, pushes: PushService, wish: Json) -> None:
    subscription = pushes.device(site.http).subscription()
    assert Player(site.http, "Ada").refusal("POST", "/v1/me/push", **subscription, **wish)["status"] == 400
