"""Authlib, as it is published, signs a player in through the real consent page in Chromium."""

import os
import secrets
import shutil
from collections.abc import Iterator

import httpx
import pytest
from authlib.integrations.httpx_client import OAuth2Client
from playwright.sync_api import Page, sync_playwright

from harness import PATIENCE, Player, loopback

PASSWORD = "lantern otter quietly marmalade"


@pytest.fixture
def page() -> Iterator[Page]:
    installed = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    chromium = os.environ.get("CHROMIUM_BIN") or next(installed, None)
    assert chromium, "Install Chromium, or name it in CHROMIUM_BIN."
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        page = browser.new_page()
        page.set_default_timeout(PATIENCE * 1000)
        yield page


def test_authlib_gets_a_token_by_code_with_pkce_and_revokes_it(
    server: str, http: httpx.Client, page: Page
) -> None:
    ada = Player(http, "Ada")
    account = {"handle": "authlib-ada", "password": PASSWORD}
    http.put("/v1/me/account", json=account, headers=ada.headers).raise_for_status()
    metadata = http.get("/.well-known/oauth-authorization-server").json()

    with (
        loopback(lambda _: httpx.Response(200, html="<h1>Back at the app</h1>")) as app,
        OAuth2Client(
            "Dice Tower",
            redirect_uri=f"{app}/callback",
            scope="play",
            code_challenge_method="S256",
            timeout=PATIENCE,
            trust_env=False,
        ) as client,
    ):
        verifier = secrets.token_urlsafe(48)
        url, state = client.create_authorization_url(
            metadata["authorization_endpoint"], code_verifier=verifier
        )
        page.goto(url)
        page.get_by_role("link", name="Sign in to your games").click()
        page.get_by_label("Handle").fill(account["handle"])
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Allow").click()
        page.get_by_role("heading", name="Back at the app").wait_for()

        token = client.fetch_token(
            metadata["token_endpoint"], authorization_response=page.url, state=state, code_verifier=verifier
        )
        me = client.get(f"{server}/v1/me").json()
        assert (me["id"], me["scopes"]) == (ada.id, ["play"])

        revoked = client.revoke_token(metadata["revocation_endpoint"], token["access_token"])
        assert revoked.status_code == 200
        assert client.get(f"{server}/v1/me").status_code == 401
