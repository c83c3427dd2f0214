"""Requests that succeed, for operations that need a secret or a thing that no fuzzer could make up."""

from base64 import urlsafe_b64encode
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from itertools import count
from time import sleep
from typing import Any
from urllib.parse import urlencode

import httpx
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from harness import Json, Player

PASSWORD = "maple kettle orbit walrus"
VERIFIER = "v" * 43
numbers = count()


def base64url(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")


class Valid:
    """Each method is named for an operation, and gives the parts of a request to replace."""

    def __init__(self, http: httpx.Client, me: Player, rival: Player, receiver: str) -> None:
        self.http, self.me, self.rival, self.receiver = http, me, rival, receiver
        self.app = {"client_id": "fuzzer", "redirect_uri": receiver}
        challenge = base64url(sha256(VERIFIER.encode()).digest())
        self.request = self.app | {
            "response_type": "code",
            "code_challenge": challenge,
            "code_challenge_method": "S256",
        }

    def parts(self, operation: str) -> Json:
        make: Callable[[], Json] = getattr(self, operation, dict)
        return make()

    def _account(self) -> Json:
        body = {"handle": f"fuzz{next(numbers)}", "password": PASSWORD}
        headers = Player(self.http, "Other").headers
        return body | dict(self.http.put("/v1/me/account", json=body, headers=headers).json())

    def _grant(self) -> Json:
        back = self.me.post("/v1/me/consents", request=urlencode(self.request), allow=True)["redirect_to"]
        code = httpx.URL(back).params["code"]
        return self.app | {"grant_type": "authorization_code", "code": code, "code_verifier": VERIFIER}

    def _game(self, **settings: Any) -> Json:
        """A game in which the rival is on turn."""
        path = self.me.create("adventure_land", **{"first_seat": 1} | settings)
        self.rival.post(f"{path}/join")
        return {"id": path.split("/")[-1]}

    def _over(self) -> Json:
        game = self._game()
        self.rival.post(f"/v1/games/{game['id']}/resign")
        return game

    def set_account(self) -> Json:
        return {"body": {"handle": f"fuzz{next(numbers)}", "password": PASSWORD}}

    def sign_in(self) -> Json:
        return {"body": {"handle": self._account()["handle"], "password": PASSWORD}}

    def recover(self) -> Json:
        return {"body": self._account()}

    def find_players(self) -> Json:
        return {"query": {"kind": "bot"}}

    def get_profile(self) -> Json:
        return {"path_parameters": {"id": self.rival.id}}

    def block(self) -> Json:
        return {"path_parameters": {"player": Player(self.http, "Pest").id}}

    unblock = block

    def authorize(self) -> Json:
        return {"query": dict(self.request)}

    def get_consent(self) -> Json:
        return {"query": {"request": urlencode(self.request)}}

    def answer_consent(self) -> Json:
        return {"body": {"request": urlencode(self.request), "allow": True}}

    def authorize_device(self) -> Json:
        return {"body": {"client_id": "fuzzer"}}

    def exchange_grant(self) -> Json:
        return {"body": self._grant()}

    def revoke_oauth_token(self) -> Json:
        return {"body": {"token": "unknown"}}

    def revoke_app(self) -> Json:
        self.http.post("/oauth/token", data=self._grant()).raise_for_status()
        return {"path_parameters": {"app_id": self.me.get("/v1/me/apps")["apps"][0]["id"]}}

    def subscribe_to_push(self) -> Json:
        key = ec.generate_private_key(ec.SECP256R1()).public_key()
        point = key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": base64url(point), "auth": base64url(bytes(16))}
        return {"body": {"endpoint": self.receiver, "keys": keys, "kinds": []}}

    def remove_push(self) -> Json:
        added = self.me.post("/v1/me/push", **self.subscribe_to_push()["body"])
        return {"path_parameters": {"push_id": added["id"]}}

    def test_push(self) -> Json:
        return self.remove_push()

    def change_push(self) -> Json:
        return self.remove_push() | {"body": {"digest": {"hour": 8, "time_zone": "Europe/London"}}}

    def change_webhook(self) -> Json:
        return {"body": {"kinds": ["invited"]}}

    def say(self) -> Json:
        return {"path_parameters": self._game(), "body": {"text": "Hello"}}

    def delete_message(self) -> Json:
        game = self._game()
        said = self.me.post(f"/v1/games/{game['id']}/messages", text="Oops")
        return {"path_parameters": game | {"message_id": said["id"]}}

    def give_orders(self) -> Json:
        return {"path_parameters": self._game(), "body": {"actions": []}}

    def nudge(self) -> Json:
        return {"path_parameters": self._game()}

    def renew_invite(self) -> Json:
        return {"path_parameters": self._game(seats=3)}

    def reserve(self) -> Json:
        return self.renew_invite() | {"body": {"player": Player(self.http, "Guest").id}}

    def add_entropy(self) -> Json:
        return self.renew_invite() | {"body": {"entropy": "fuzz"}}

    def fork(self) -> Json:
        return {"path_parameters": self._over(), "body": {"at": 3, "seat": 0}}

    def get_review(self) -> Json:
        game = self._over()
        while "progress" in self.me.get(f"/v1/games/{game['id']}/review"):
            sleep(0.05)
        return {"path_parameters": game}

    def export_games_of_player(self) -> Json:
        return {"path_parameters": {"id": self.me.id}, "query": {"title": "dragonwood"}}

    def import_game(self) -> Json:
        return {"body": self.me.get(f"/v1/games/{self._over()['id']}/export")}

    def delete_import(self) -> Json:
        return {"path_parameters": {"id": self.me.post("/v1/imports", **self.import_game()["body"])["id"]}}

    def create_tournament(self) -> Json:
        game = {"title": "dragonwood", "clock": {"turn_seconds": 86400}}
        return {"body": {"name": "Cup", "format": "round_robin", "game": game}}

    def get_tournament(self) -> Json:
        """An open one, which both players have joined."""
        tournament = self.me.post("/v1/tournaments", **self.create_tournament()["body"])["id"]
        for player in (self.me, self.rival):
            player.post(f"/v1/tournaments/{tournament}/join")
        return {"path_parameters": {"id": tournament}}

    export_tournament = get_standings = start_tournament = abort_tournament = get_tournament

    def join_tournament(self) -> Json:
        return self.get_tournament() | {"body": {}}

    leave_tournament = join_tournament

    def take_holiday(self) -> Json:
        return {"body": {"until": (datetime.now(UTC) + timedelta(minutes=1)).isoformat()}}
