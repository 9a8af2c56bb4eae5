"""Sign-in against a local identity provider, the Host check, and read-only mode."""

import socket

import pytest
from oidc_provider_mock import run_server_in_thread
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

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


def test_only_listed_people_get_in_and_viewers_change_nothing(dashboard, demo, tmp_path, free_port, monkeypatch):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # the local provider has no certificate
    with run_server_in_thread() as provider:
        (tmp_path / "sign-in.toml").write_text(SIGN_IN.format(port=free_port, provider=provider.server_port))
        site = dashboard(demo, "--sign-in", "sign-in.toml")
        page = site.page

        def sign_in(address):
            page.context.clear_cookies()
            site.open()
            expect(page.locator(".st-key-navigation")).to_have_count(0)
            page.get_by_role("button", name="Sign in").click()
            page.get_by_placeholder("sub").fill(address)
            page.get_by_role("button", name="Authorize").click()
            page.wait_for_url(f"{site.url}/**")
            site.settle()

        sign_in("stranger@example.com")
        expect(page.get_by_text("is not on the list")).to_be_visible()
        expect(page.get_by_test_id("stMetric")).to_have_count(0)
        for address, data_links in (("manager@example.com", 0), ("analyst@example.com", 1)):
            sign_in(address)
            expect(page.get_by_test_id("stMetric").first).to_be_visible()
            expect(page.locator(".st-key-navigation").get_by_role("link", name="Data")).to_have_count(data_links)


def test_another_host_name_is_refused(dashboard, demo, free_port):
    dashboard(demo)

    def ask_as(host):  # the socket always goes to our own server; only the Host header differs
        ours = socket.create_connection(("127.0.0.1", free_port))
        with ours, connect(f"ws://{host}:{free_port}/_stcore/stream", sock=ours, proxy=None) as connection:
            return connection.response.status_code

    assert ask_as("localhost") == 101
    with pytest.raises(InvalidStatus):
        ask_as("rebound.invalid")
