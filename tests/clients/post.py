"""Where notices arrive: a mail server and a push service on loopback, which share no code with Fogwood."""

import asyncio
import email
import email.policy
import json
import re
import secrets
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.message import EmailMessage
from pathlib import Path
from typing import Any

import http_ece  # type: ignore[import-untyped]
import httpx
import jwt
import psycopg
from aiosmtpd.smtp import SMTP, Envelope, Session
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from harness import PATIENCE, Call, Json, Player, fogwood, loopback, temporary_home, until

PASSWORD = "maple kettle orbit walrus"
FROM = "Fogwood <games@example.org>"
# Half a day away, so that no digest comes due by itself.
DIGEST = {"hour": (datetime.now(UTC).hour + 12) % 24, "time_zone": "UTC"}
# The jobs that tell some players of something.
ABOUT = "payload LIKE ANY (%s)"


@dataclass
class Node:
    """A running server, and its database."""

    url: str
    http: httpx.Client
    db: psycopg.Connection[tuple[Any, ...]]
    database_url: str

    def settle(self, *players: Player) -> None:
        """Wait until all is sent. A notice is queued with its cause, so what has not come now never will."""
        pending = f"""SELECT FROM jobs WHERE {ABOUT} AND (kind IN ('mail', 'delivery', 'slow_delivery')
            OR kind = 'digest' AND (ready OR claim IS NOT NULL OR due_at <= now()))"""
        until(lambda: not self.db.execute(pending, about(*players)).rowcount)

    def digests_due(self, player: Player) -> list[datetime]:
        rows = self.db.execute(f"SELECT due_at FROM jobs WHERE {ABOUT} AND kind = 'digest'", about(player))
        return [due for (due,) in rows]

    def send_digests(self, *players: Player) -> None:
        """Let the hour of these players' digests come round."""
        self.settle(*players)
        self.db.execute(
            f"UPDATE jobs SET due_at = 'epoch' WHERE {ABOUT} AND kind = 'digest'", about(*players)
        )
        self.settle(*players)


def about(*players: Player) -> list[list[str]]:
    """The parameter of `ABOUT`."""
    return [[f'%"player":"{player.id}"%' for player in players]]


@contextmanager
def node(*flags: str, data_dir: Path | None = None, strict: bool = False) -> Iterator[Node]:
    with temporary_home() as home:
        data_dir = data_dir or home / "data"
        database = f"host={data_dir}/postgres user=fogwood dbname=fogwood"
        with (
            fogwood(*flags, data_dir=data_dir, strict=strict) as url,
            httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as http,
            psycopg.connect(database, port=5432, autocommit=True) as db,
        ):
            yield Node(url, http, db, database)


@dataclass(frozen=True)
class Mail:
    raw: bytes
    headers: EmailMessage
    subject: str
    text: str

    @staticmethod
    def parse(raw: bytes) -> "Mail":
        message = email.message_from_bytes(raw, policy=email.policy.default)
        assert not message.defects
        return Mail(raw, message, str(message["Subject"]), message.get_content().replace("\r\n", "\n"))

    def link(self, part: str) -> str:
        """Its one link that has this in it."""
        (link,) = (link for link in re.findall(r"http\S+", self.text) if part in link)
        return str(link)


@dataclass
class MailServer:
    flags: tuple[str, ...] = ()
    boxes: defaultdict[str, list[bytes]] = field(default_factory=lambda: defaultdict(list))
    # The answer for a mailbox that takes no mail, and how often each has been given.
    refusals: dict[str, str] = field(default_factory=dict)
    refused: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))
    # While it is away, it hangs up on every caller.
    away: bool = False

    async def handle_DATA(self, _smtp: SMTP, _session: Session, envelope: Envelope) -> str:
        (address,) = envelope.rcpt_tos
        if refusal := self.refusals.get(address):
            self.refused[address] += 1
            return refusal
        self.boxes[address].append(envelope.original_content or b"")
        return "250 OK"

    def take(self, address: str) -> list[Mail]:
        """Empty a mailbox."""
        box = self.boxes[address]
        return [Mail.parse(box.pop(0)) for _ in range(len(box))]

    def next(self, address: str) -> Mail:
        until(lambda: self.boxes[address])
        return Mail.parse(self.boxes[address].pop(0))

    def subscribe(self, player: Player, **request: object) -> str:
        """Give a player a confirmed address, and return it."""
        address = f"{player.id}@example.org"
        player.put("/v1/me/email", address=address, **request)
        player.http.post(self.next(address).link("/mail/confirm/")).raise_for_status()
        return address


class HangUp(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()


@contextmanager
def mail_server() -> Iterator[MailServer]:
    state, loop = MailServer(), asyncio.new_event_loop()

    def answer() -> asyncio.BaseProtocol:
        return HangUp() if state.away else SMTP(state, hostname="mail.example.org", loop=loop)

    server = loop.run_until_complete(loop.create_server(answer, "127.0.0.1", 0))
    port = server.sockets[0].getsockname()[1]
    state.flags = ("--smtp-url", f"smtp://127.0.0.1:{port}", "--mail-from", FROM)
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield state
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()
        loop.close()


def base64url(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")


@dataclass
class Device:
    """A browser's subscription, which is tied to one server's key."""

    origin: str
    endpoint: str
    server_key: str
    key: ec.EllipticCurvePrivateKey = field(default_factory=lambda: ec.generate_private_key(ec.SECP256R1()))
    auth: bytes = field(default_factory=lambda: secrets.token_bytes(16))
    calls: list[Call] = field(default_factory=list)
    # What its push service answers.
    status: int = 201
    # The subscription at the server, once there is one.
    path: str = ""

    def subscription(self) -> Json:
        """As `JSON.stringify` writes it."""
        point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": base64url(point), "auth": base64url(self.auth)}
        return {"endpoint": self.endpoint, "expirationTime": None, "keys": keys}

    def take(self) -> list[Json]:
        return [self._open(self.calls.pop(0)) for _ in range(len(self.calls))]

    def _open(self, call: Call) -> Json:
        """Check a message as a push service does (RFC 8030 and 8292), and decrypt it (RFC 8291)."""
        assert len(call.body) <= 4096
        assert int(call.headers["ttl"]) > 0
        assert re.fullmatch(r"[\w-]{1,32}", call.headers["topic"], re.ASCII)
        assert call.headers["content-encoding"] == "aes128gcm"
        vapid = re.fullmatch(r"vapid t=(\S+), k=(\S+)", call.headers["authorization"])
        assert vapid
        assert vapid[2] == self.server_key
        point = urlsafe_b64decode(f"{self.server_key}=")
        signer = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        claims = jwt.decode(vapid[1], signer, algorithms=["ES256"], audience=self.origin)
        assert claims["exp"] <= time.time() + 24 * 60 * 60
        assert claims["sub"].startswith(("https://", "mailto:"))
        return dict(json.loads(http_ece.decrypt(call.body, private_key=self.key, auth_secret=self.auth)))


@dataclass
class PushService:
    url: str = ""
    devices: dict[str, Device] = field(default_factory=dict)

    def device(self, http: httpx.Client) -> Device:
        path = f"/push/{secrets.token_hex(8)}"
        self.devices[path] = Device(self.url, self.url + path, http.get("/v1/server").json()["push_key"])
        return self.devices[path]

    def subscribe(self, player: Player, **request: object) -> Device:
        device = self.device(player.http)
        device.path = f"/v1/me/push/{player.post('/v1/me/push', **device.subscription(), **request)['id']}"
        return device

    def accept(self, call: Call) -> httpx.Response:
        device = self.devices[call.path]
        status = device.status
        device.calls.append(call)
        return httpx.Response(status)


@contextmanager
def push_service() -> Iterator[PushService]:
    service = PushService()
    with loopback(service.accept) as service.url:
        yield service


def invite(host: Player, title: str, *guests: Player, **settings: object) -> str:
    """Create a private game in which the host moves first, with a seat reserved for each guest."""
    reserved = [{"seat": seat, "player": guest.id} for seat, guest in enumerate(guests, 1)]
    defaults = {"seats": len(guests) + 1, "visibility": "private", "first_seat": 0}
    return host.create(title, reserved=reserved, **defaults | settings)


def begin(host: Player, title: str, *guests: Player, **settings: object) -> str:
    game = invite(host, title, *guests, **settings)
    for guest in guests:
        guest.post(f"{game}/join")
    return game


def page_of(site: Node, game: str) -> str:
    return f"{site.url}/#{game.removeprefix('/v1')}"


HEADLINES = {
    "your_turn": "It is your turn in ",
    "time_running_out": "Your time is running out in ",
    "invited": "You are invited to play ",
    "game_over": "Your game of .* is (over|called off)",
    "ready_to_start": "Your game of .* is ready to start",
    "declined": "Your invitation to .* was declined by ",
    "timed_out": "You ran out of time in ",
    "message": "There is a message from ",
}


def kinds_in(text: str) -> list[str]:
    """What a person learns from reading this."""
    return [kind for line in text.splitlines() for kind, words in HEADLINES.items() if re.match(words, line)]
