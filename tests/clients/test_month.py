"""Four friends play for a month, once by mail alone and once by push alone.

Apart from the first day's invitations and a holiday, nobody does anything until a notice tells them
to, and nobody knows of a game but by a notice's link. So one lost notice leaves a game unfinished.
"""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial

from harness import Player
from post import DIGEST, MailServer, Node, PushService, invite, kinds_in

DAYS = 31
HOLIDAY = range(4, 8)
CLOCK = {"turn_seconds": 3 * 86400, "on_timeout": "forfeit", "holidays": True}
# What one mail or push says: each link, with the kinds of notice that go with it.
Reading = list[tuple[str, list[str]]]


def by_mail(smtp: MailServer, player: Player, **wishes: object) -> Callable[[], list[Reading]]:
    address = smtp.subscribe(player, **wishes)

    def section(text: str) -> tuple[str, list[str]]:
        return text.split("\nGo to the table: ")[1].split()[0], kinds_in(text)

    return lambda: [[section(it) for it in mail.text.split("\n* * *\n")] for mail in smtp.take(address)]


def by_push(pushes: PushService, player: Player, **wishes: object) -> Callable[[], list[Reading]]:
    phone = pushes.subscribe(player, **wishes)
    return lambda: [[(it["url"], kinds_in(it["body"]) or kinds_in(it["title"]))] for it in phone.take()]


@dataclass
class Friend:
    player: Player
    arrivals: Callable[[], list[Reading]]
    tally: Counter[str]
    # Whose invitations they decline, and whom they ask when their own is declined.
    avoids: str = ""
    second_choice: str = ""
    rematches: list[str] = field(default_factory=list)

    def catch_up(self) -> None:
        for reading in self.arrivals():
            self.tally["sent"] += 1
            for link, kinds in reading:
                self.tally.update(kinds)
                page = link.split("/#")[1]
                if page == "/":
                    self.open_inbox()
                else:
                    for kind in kinds:
                        self.answer(kind, f"/v1{page}")

    def open_inbox(self) -> None:
        """The page to which a push about several games leads."""
        for game in self.player.get("/v1/me/games?waiting=true")["games"]:
            self.answer("invited" if game["status"] == "open" else "your_turn", f"/v1/games/{game['id']}")

    def answer(self, kind: str, game: str) -> None:
        me, table = self.player, self.player.get(game)
        is_host = table["host"] == me.id
        match kind:
            case "invited" if table["host"] == self.avoids:
                me.post(f"{game}/leave")
            case "invited":
                me.post(f"{game}/join")
                me.post(f"{game}/messages", text="Good luck!")
            case "declined":
                me.post(f"{game}/reserve", player=self.second_choice)
            case "ready_to_start":
                me.post(f"{game}/start")
            case "message":
                self.tally["messages read"] += len(me.get(f"{game}/messages")["messages"])
            case "your_turn":
                self.tally["moves by hand"] += me.take_turn(game)
                if table["title"] == "dragonwood" and me.get(game)["status"] == "playing":
                    me.put(f"{game}/orders", actions=[{"type": "reload"}] * 3, until_odds=0.6)
            case "game_over":
                me.post(f"{game}/messages", text="Good game.")
                if is_host and table["seats"] == 2 and not table["rematch_of"]:
                    self.rematches.append(f"/v1/games/{me.post(f'{game}/rematch')['id']}")
            case _:
                raise AssertionError(f"{me.name} did not expect `{kind}`")


def month(site: Node, subscribe: Callable[..., Callable[[], list[Reading]]]) -> Counter[str]:
    tally = Counter[str]()
    players = ada, ben, cy, di = [Player(site.http, name) for name in ("Ada", "Ben", "Cy", "Di")]
    friends = [
        Friend(ada, subscribe(ada), tally),
        Friend(ben, subscribe(ben), tally, second_choice=ada.id),
        Friend(cy, subscribe(cy), tally),
        Friend(di, subscribe(di, digest=DIGEST), tally, avoids=ben.id),
    ]
    games = [
        invite(ada, "adventure_land", ben, cy, di, clock=CLOCK, auto_start=False),
        invite(ben, "dragonwood", cy, di, clock=CLOCK),
        invite(cy, "dragonwood", ada, ben, clock=CLOCK),
        # Its rematch has a seed of its own, and so needs days to spare.
        invite(ada, "adventure_land", ben),
    ]
    for day in range(1, DAYS + 1):
        if day == HOLIDAY.start:
            cy.put("/v1/me/holiday", until=(datetime.now(UTC) + timedelta(days=len(HOLIDAY))).isoformat())
        if day == HOLIDAY.stop:
            # The games have waited for Cy, whose clock has stood still.
            (deadline,) = ada.get(games[0])["deadlines"]
            assert datetime.fromisoformat(deadline["at"]) > datetime.now(UTC) + timedelta(days=6)
            cy.delete("/v1/me/holiday")
        sent = tally["sent"]
        site.send_digests(di)
        # Di reads her digest, and the others look in the morning and in the evening.
        for friend in friends[3:] + friends[:3] * 2:
            if not (friend.player is cy and day in HOLIDAY):
                site.settle(friend.player)
                friend.catch_up()
        if tally["sent"] > sent:
            tally["days"] = day

    games += friends[0].rematches
    assert len(games) == 5
    for game in games:
        table = ada.get(game)
        assert table["status"] == "finished", tally
        assert not any(result["resigned"] for result in table["results"])
        tally["moves"] += sum(event["type"] == "acted" for event in ada.get(f"{game}/events")["events"])
    assert all(not player.get("/v1/me/games?waiting=true")["games"] for player in players)
    return tally


def test_a_group_plays_for_a_month_by_mail_alone_and_by_push_alone(
    site: Node, smtp: MailServer, pushes: PushService
) -> None:
    # Side by side, since each day waits for the server to notice that a digest is due.
    with ThreadPoolExecutor() as pool:
        months = {
            "mail": pool.submit(month, site, partial(by_mail, smtp)),
            "push": pool.submit(month, site, partial(by_push, pushes)),
        }
    for medium, played in months.items():
        tally = played.result()
        print(medium, dict(tally))
        assert (tally["declined"], tally["ready_to_start"], tally["game_over"]) == (1, 1, 14)
        assert tally["messages read"] > 0
        assert tally["moves by hand"] < tally["moves"], "no standing order was played"
