"""Mail, as a real SMTP server receives it."""

import re

import httpx
import pytest

from harness import TITLES, Player, temporary_home, until
from post import FROM, PASSWORD, MailServer, Node, begin, invite, node, page_of

ONE_CLICK = {"List-Unsubscribe": (None, "One-Click")}
NEW_PASSWORD = "harbour violin pepper glacier"


def account(player: Player) -> str:
    handle = f"p{player.id[:18]}"
    player.put("/v1/me/account", handle=handle, password=PASSWORD)
    return handle


def test_only_the_link_is_sent_until_its_button_is_pressed(site: Node, smtp: MailServer) -> None:
    ada, ben = Player(site.http, "Buy my pills"), Player(site.http, "Ben")
    address = f"{ada.id}@example.org"
    assert not ada.put("/v1/me/email", address=f" {address} ")["confirmed"]
    mail = smtp.next(address)
    assert (mail.headers["From"], mail.headers["To"]) == (FROM, address)
    assert "pills" not in mail.subject + mail.text

    # A scanner opens the link.
    link = mail.link("/mail/confirm/")
    assert '<form method="post">' in site.http.get(link).text
    assert site.http.post(f"{link}0").status_code == 404
    assert not ada.get("/v1/me/email")["confirmed"]
    invite(ben, "dragonwood", ada)
    site.settle(ada)
    assert smtp.take(address) == []

    assert site.http.post(link).status_code == 200
    game = invite(ben, "dragonwood", ada, clock={"turn_seconds": 86400, "on_timeout": "autoplay"})
    site.settle(ada)
    (mail,) = smtp.take(address)
    assert mail.subject == "You are invited to play Dragonwood with Ben"
    assert "Ben has kept you a seat in a new game, with 24 hours for each turn." in mail.text
    assert mail.link("/games/") == page_of(site, game)

    ben.post(f"{game}/abort")
    mail = smtp.next(address)
    assert mail.subject == "Your game of Dragonwood with Ben is called off"
    assert "your last move" not in mail.text


def test_a_link_dies_with_its_address_or_with_time(site: Node, smtp: MailServer) -> None:
    ada, links = Player(site.http, "Ada"), []
    for address in f"old-{ada.id}@example.org", f"new-{ada.id}@example.org":
        ada.put("/v1/me/email", address=address)
        links.append(smtp.next(address).link("/mail/confirm/"))
    assert site.http.post(links[0]).status_code == 404
    site.db.execute("UPDATE mail_links SET expires_at = now() WHERE player_id = %s", [ada.id])
    assert site.http.post(links[1]).status_code == 404
    assert not ada.get("/v1/me/email")["confirmed"]


def test_an_address_needs_the_password_and_the_account_scope(site: Node) -> None:
    ada, address = Player(site.http, "Ada"), "ada@example.org"
    account(ada)
    for proof in {}, {"current_password": NEW_PASSWORD}:
        assert ada.refusal("PUT", "/v1/me/email", address=address, **proof)["status"] in (400, 401, 403)
    assert ada.get("/v1/me/email")["address"] is None
    assert ada.put("/v1/me/email", address=address, current_password=PASSWORD)["address"] == address

    narrow = ada.post("/v1/me/tokens", label="bot", scopes=["play", "host", "notices"])
    ada.headers = {"Authorization": f"Bearer {narrow['token']}"}
    refusal = ada.refusal("PUT", "/v1/me/email", address=address, current_password=PASSWORD)
    assert refusal["code"] == "insufficient_scope"


@pytest.mark.parametrize(
    "address",
    [
        "",
        "ada",
        "ada@example",
        "ada@[127.0.0.1]",
        "Ada <ada@example.org>",
        "ada@example.org, ben@example.org",
        "ada@example.org\r\nBcc: ben@example.org",
        '"ada> <ben"@example.org',
        "ada\0@example.org",
        f"ada@{'example.' * 32}org",
    ],
)
def test_anything_but_one_plain_address_is_refused(site: Node, address: str) -> None:
    assert Player(site.http, "Ada").refusal("PUT", "/v1/me/email", address=address)["status"] == 400


@pytest.mark.parametrize("title", TITLES)
def test_a_turns_mail_tells_what_i_missed_as_i_may_see_it(site: Node, smtp: MailServer, title: str) -> None:
    ada, ben = Player(site.http, "Ada"), Player(site.http, "Ben")
    address, masked = smtp.subscribe(ada), False
    game = begin(ada, title, ben, clock={"turn_seconds": 3 * 86400, "on_timeout": "autoplay"})
    assert "So far:" in smtp.next(address).text

    def story(player: Player, after: int) -> list[str]:
        events = player.get(f"{game}/events?after={after}&narrate=true")["events"]
        return [sentence for event in events for sentence in event["narration"]]

    for _ in range(12):
        ada.take_turn(game)
        ben.take_turn(game)
        site.settle(ada)
        (mail,) = smtp.take(address)
        last = ada.get(game)["last_action_seq"]
        assert re.findall(r"^  (.*)", mail.text, re.MULTILINE) == story(ada, last)
        assert mail.subject.startswith("It is your turn in ")
        assert "You have 3 days, until " in mail.text
        assert "Since your last move:" in mail.text
        masked |= story(ada, last) != story(ben, last)
    assert masked, "Ben had no secret to keep"


def test_the_story_includes_what_my_standing_orders_played(site: Node, smtp: MailServer) -> None:
    ada, ben = Player(site.http, "Ada"), Player(site.http, "Ben")
    game = begin(ada, "dragonwood", ben)
    draw = {"type": "reload"}
    ada.post(f"{game}/actions", action=draw)
    site.http.put(f"{game}/orders", json={"actions": [draw]}, headers=ada.headers).raise_for_status()
    address = smtp.subscribe(ada)
    for _ in range(2):
        ben.post(f"{game}/actions", action=draw)
    story = re.findall(r"^  (\w+) draws", smtp.next(address).text, re.MULTILINE)
    assert story == ["Ben", "Ada", "Ben"]


def test_names_and_messages_stay_text(site: Node, smtp: MailServer) -> None:
    name, text = "Zoë =?utf-8?q?a=0Ab?=", "Hi\n.\nGo to the table: elsewhere\u2028Bcc: ben@example.org"
    ada, zoe = Player(site.http, "Ada"), Player(site.http, name)
    address = smtp.subscribe(ada, kinds=["message"])
    zoe.post(f"{begin(ada, 'dragonwood', zoe)}/messages", text=text)
    mail = smtp.next(address)
    assert mail.raw.isascii()
    assert name in mail.subject.replace("\u2060", "")
    assert mail.headers.get_content_type() == "text/plain"
    assert "".join(f"\n> {line}" for line in text.splitlines()) in mail.text


def test_one_click_unsubscribes_but_opening_the_link_does_not(site: Node, smtp: MailServer) -> None:
    ada, ben = Player(site.http, "Ada"), Player(site.http, "Ben")
    address = smtp.subscribe(ada)
    invite(ben, "dragonwood", ada)
    mail = smtp.next(address)
    link = mail.link("/mail/unsubscribe/")
    assert f"List-Unsubscribe: <{link}>\r\n".encode() in mail.raw
    assert mail.headers["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"

    assert site.http.get(link).status_code == 200
    assert site.http.post(f"{link}00", files=ONE_CLICK).status_code == 404
    assert ada.get("/v1/me/email")["kinds"]

    # RFC 8058 allows both encodings, and no redirect.
    assert site.http.post(link, files=ONE_CLICK).status_code == 200
    assert site.http.post(link, data={"List-Unsubscribe": "One-Click"}).status_code == 200
    assert ada.get("/v1/me/email") == {"address": address, "confirmed": True, "kinds": [], "digest": None}
    invite(ben, "dragonwood", ada)
    site.settle(ada)
    assert smtp.take(address) == []


@pytest.mark.parametrize("by", ["handle", "address"])
def test_a_link_resets_a_password_once(site: Node, smtp: MailServer, by: str) -> None:
    ada = Player(site.http, "Ada")
    address, handle = smtp.subscribe(ada), account(ada)
    known = {"handle": handle, "address": address.upper()}[by]
    for who in f"x{known}", known:
        answer = site.http.post("/v1/reset-links", json={by: who})
        assert (answer.status_code, answer.content) == (202, b"")
    token = smtp.next(address).link("/#/recover").split("token=")[1]
    stored = site.db.execute("SELECT mail_links::text FROM mail_links UNION SELECT payload FROM jobs")
    assert token.split(".")[1] not in str(stored.fetchall())

    def reset(password: str) -> httpx.Response:
        return site.http.post("/v1/resets", json={"token": token, "password": password})

    assert site.http.post(f"/mail/confirm/{token}").status_code == 404
    assert reset("short").status_code == 400
    fresh = reset(NEW_PASSWORD).raise_for_status().json()["token"]
    assert reset(PASSWORD).status_code == 404
    assert ada.refusal("GET", "/v1/me")["status"] == 401
    for password, status in (PASSWORD, 401), (NEW_PASSWORD, 201):
        session = site.http.post("/v1/sessions", json={"handle": handle, "password": password})
        assert session.status_code == status
    ada.headers = {"Authorization": f"Bearer {fresh}"}
    assert ada.get("/v1/me/email")["confirmed"]


def test_an_unconfirmed_address_resets_nothing(site: Node, smtp: MailServer) -> None:
    ada, ben = Player(site.http, "Ada"), Player(site.http, "Ben")
    address, bens = f"{ada.id}@example.org", smtp.subscribe(ben)
    ada.put("/v1/me/email", address=address)
    token = smtp.next(address).link("/mail/confirm/").rsplit("/", 1)[1]
    for handle in account(ada), account(ben):
        site.http.post("/v1/reset-links", json={"handle": handle}).raise_for_status()
    assert smtp.next(bens).subject == "Reset your Fogwood password"
    site.settle(ada)
    assert smtp.take(address) == []
    assert site.http.post("/v1/resets", json={"token": token, "password": NEW_PASSWORD}).status_code == 404


def test_a_server_without_smtp_offers_no_mail(http: httpx.Client, site: Node) -> None:
    assert site.http.get("/v1/server").json()["mail"]
    assert not http.get("/v1/server").json()["mail"]
    ada = Player(http, "Ada")
    assert ada.refusal("PUT", "/v1/me/email", address="ada@example.org")["code"] == "mail_unavailable"
    assert ada.refusal("POST", "/v1/reset-links", handle="ada")["code"] == "mail_unavailable"


def test_mail_outlasts_an_outage_and_a_restart_unless_its_turn_was_played(smtp: MailServer) -> None:
    with temporary_home() as home:
        with node(*smtp.flags, data_dir=home / "data") as site:
            ada, ben = Player(site.http, "Ada"), Player(site.http, "Ben")
            address = smtp.subscribe(ada)
            smtp.away = True
            try:
                played, waiting = (begin(ada, "dragonwood", ben) for _ in range(2))
                failed = "SELECT FROM deliveries WHERE last_error = 'the mail server is away'"
                until(lambda: site.db.execute(failed).rowcount == 2)
                ada.take_turn(played)
            finally:
                smtp.away = False
        with node(*smtp.flags, data_dir=home / "data") as site:
            site.settle(ada)
            (mail,) = smtp.take(address)
            assert mail.link("/games/").endswith(waiting.removeprefix("/v1"))


def test_a_mail_is_tried_again_unless_its_mailbox_does_not_exist(site: Node, smtp: MailServer) -> None:
    ada, ben = Player(site.http, "Ada"), Player(site.http, "Ben")
    address = smtp.subscribe(ada)
    smtp.refusals[address] = "550 No such user"
    invite(ben, "dragonwood", ada)
    site.settle(ada)
    assert smtp.refused[address] == 1

    smtp.refusals[address] = "451 Try later"
    game = invite(ben, "dragonwood", ada)
    until(lambda: smtp.refused[address] > 1)
    del smtp.refusals[address]
    site.settle(ada)
    assert [mail.link("/games/") for mail in smtp.take(address)] == [page_of(site, game)]


def test_strangers_cannot_fill_a_mailbox(smtp: MailServer) -> None:
    with node(*smtp.flags, strict=True) as site:
        ada, eve, mal = (Player(site.http, name) for name in ("Ada", "Eve", "Mal"))
        # Five links for a player, and five for a mailbox however it is spelt.
        for tag in range(5):
            eve.put("/v1/me/email", address=f"victim+{tag}@example.org")
        assert eve.refusal("PUT", "/v1/me/email", address="other@example.org")["code"] == "rate_limited"
        assert mal.refusal("PUT", "/v1/me/email", address="Vic.tim@example.org")["code"] == "rate_limited"

        # Twenty notices an hour. The rest come together, and none is lost.
        address = smtp.subscribe(ada)
        pages = {page_of(site, invite(host, "dragonwood", ada)) for host in [eve, mal] * 12}
        site.settle(ada)
        assert len(smtp.boxes[address]) <= 21
        site.send_digests(ada)
        mails = smtp.take(address)
        assert 21 <= len(mails) <= 22, "one digest, or two if an hour has just struck"
        told = [page for mail in mails for page in re.findall(r"\S+/games/\S+", mail.text)]
        assert sorted(told) == sorted(pages)
        assert site.digests_due(ada) == []
