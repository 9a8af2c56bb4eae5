"""Sign-in against a local identity provider, and the Host check."""

import shutil
import socket

import pandas as pd
import pytest
from oidc_provider_mock import User, run_server_in_thread
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from engine.analysis.sharing.choices import change_sharing
from engine.analysis.sharing.viewing import HIDDEN_REPLY

NAMES = ("analyst", "manager", "stranger")
SIGN_IN = """
[auth]
redirect_uri = "http://127.0.0.1:{port}/oauth2callback"
cookie_secret = "only-for-this-test-only-for-this-test"
client_id = "aftertaste"
client_secret = "only-for-this-test"
server_metadata_url = "http://127.0.0.1:{provider}/.well-known/openid-configuration"
[people]
analysts = ["analyst@example.com"]
viewers = ["manager@example.com"]
"""
PEOPLE = [
    *(User(sub=name, claims={"email": f"{name}@example.com", "email_verified": True}) for name in NAMES),
    User(sub="unverified", claims={"email": "analyst@example.com"}),
]


def test_people_get_only_what_is_shared_with_them_and_only_while_it_is(
    dashboard, demo, data_folder, tmp_path, free_port, monkeypatch
):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # the local provider has no certificate
    folder, people = shutil.copytree(demo.root, data_folder / "analyses" / "city"), tmp_path / "sign-in.toml"
    with run_server_in_thread(user_claims=PEOPLE) as provider:
        people.write_text(listed := SIGN_IN.format(port=free_port, provider=provider.server_port))
        site = dashboard(None, "--sign-in", "sign-in.toml")
        page, menu = site.page, site.page.locator(".st-key-navigation")
        site.skip_charts()

        def sign_in(name):
            page.context.clear_cookies()
            site.open()
            expect(menu).to_have_count(0)
            page.get_by_role("button", name="Sign in").click()
            page.get_by_placeholder("sub").fill(name)
            page.get_by_role("button", name="Authorize").click()
            page.wait_for_url(f"{site.url}/**")
            site.settle()

        for name, refusal in (
            ("stranger", "is not on the list"),
            ("unverified", "does not say that"),
            ("manager", "No analysis is shared with you"),
        ):
            sign_in(name)
            expect(page.get_by_text(refusal)).to_be_visible()
            expect(menu).to_have_count(0)

        change_sharing(folder, viewers=["manager@example.com"])
        site.open("reviews")
        expect(menu.get_by_role("link", name="Data")).to_have_count(0)
        download = page.get_by_role("button", name="Download")
        with page.expect_download() as file:
            download.click()
        assert set(pd.read_csv(file.value.path())["Reply"].dropna()) == {HIDDEN_REPLY}

        people.write_text(listed.replace("manager@", "successor@"))
        download.click()
        expect(page.get_by_text("Failed to generate file")).to_be_visible()

        people.write_text(listed)
        site.go("One restaurant")
        page.get_by_role("button", name="Read all").last.click()
        next_page = page.get_by_role("dialog").get_by_role("button", name="Next")
        expect(next_page).to_be_enabled()
        change_sharing(folder, viewers=[])
        next_page.click()  # which runs the drawer alone
        expect(page.get_by_text("No analysis is shared with you")).to_be_visible()
        expect(page.locator("blockquote")).to_have_count(0)

        sign_in("analyst")
        expect(menu.get_by_role("link", name="Data")).to_have_count(1)


def test_another_host_name_is_refused(demo_server):
    port = demo_server.port

    def ask_as(host):  # the socket always goes to our own server; only the Host header differs
        ours = socket.create_connection(("127.0.0.1", port))
        with ours, connect(f"ws://{host}:{port}/_stcore/stream", sock=ours, proxy=None) as connection:
            return connection.response.status_code

    assert ask_as("localhost") == 101
    with pytest.raises(InvalidStatus):
        ask_as("rebound.invalid")
