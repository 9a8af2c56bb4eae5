"""Who gets which analysis, and what an open page may still do."""

import pandas as pd
import pytest

from dashboard import guard
from dashboard.shell.access import READ_ONLY, SIGN_IN_FILE, Visitor
from dashboard.shell.server import EXTRA_FOLDER
from engine.analysis.sharing.choices import Sharing, Shown, change_sharing, read_sharing
from engine.analysis.sharing.viewing import ViewedAnalysis
from engine.errors import UserError
from engine.insights.recommenders.comparison import frequent_guests
from engine.insights.restaurants.venues import league

AUTH = f"""[auth]
redirect_uri = "https://reviews.example.com/oauth2callback"
cookie_secret = "{"x" * 32}"
client_id = "a"
client_secret = "b"
server_metadata_url = "https://id.example.com"
[people]
"""
KIM, LEE = Visitor("kim@example.com", True), Visitor("lee@example.com", True)


@pytest.fixture
def people(tmp_path, monkeypatch):
    monkeypatch.setenv(SIGN_IN_FILE, str(path := tmp_path / "sign-in.toml"))
    return lambda listed: path.write_text(AUTH + listed)


def test_the_named_analysis_is_for_all_viewers_until_some_are_chosen(people, tmp_path, monkeypatch):
    people("viewers = ['kim@example.com', 'lee@example.com']")
    assert KIM.permit(tmp_path) is None
    monkeypatch.setenv(EXTRA_FOLDER, str(tmp_path))
    for viewers, allowed in ((None, [KIM, LEE]), (["Lee@example.com", "eve@example.com"], [LEE]), ([], [])):
        change_sharing(tmp_path, viewers=viewers)
        assert [each for each in (KIM, LEE, Visitor("eve@example.com", True)) if each.permit(tmp_path)] == allowed


def test_a_callback_and_a_download_stop_when_access_changes(people, tmp_path, monkeypatch):
    change_sharing(tmp_path, viewers=[KIM.email], replies=True)
    for role, change in (
        ("analysts", lambda: people("viewers = ['kim@example.com']")),
        ("viewers", lambda: people("viewers = ['lee@example.com']")),
        ("viewers", lambda: change_sharing(tmp_path, replies=False)),
        ("viewers", lambda: change_sharing(tmp_path, viewers=[])),
    ):
        people(f"{role} = ['kim@example.com']")
        monkeypatch.setattr("dashboard.session.permit", lambda given=KIM.permit(tmp_path): given)  # noqa: B008
        clicks = []
        click, download = guard.action(clicks.append), guard.permitted(lambda: b"reviews")
        click("before")
        assert download() == b"reviews"
        change()
        click("after")
        assert clicks == ["before"]
        with pytest.raises(UserError, match="access has changed"):
            download()


def test_a_viewer_gets_the_analysts_figures_and_lists(demo):
    viewed = ViewedAnalysis(demo.root, shown=Shown())
    guest = frequent_guests(demo)["user_id"][0]
    lists = [source.recommend([source.mask.guest_id(guest)]).drop(columns="user_id") for source in (demo, viewed)]
    assert lists[0].equals(lists[1])
    assert not lists[1]["fallback"].any()
    pd.testing.assert_frame_equal(league(viewed), league(demo))


def test_an_analysts_answers_are_not_served_to_a_viewer(demo, show, monkeypatch):
    guest = frequent_guests(demo)["user_id"][0]
    for read_only in ("", "1"):
        monkeypatch.setenv(READ_ONLY, read_only)
        page = show(demo, "dishes", tab="guest", guest=guest)
        assert any("No guest in these reviews" in note.value for note in page.info) == bool(read_only)


def test_streets_load_only_when_turned_on(demo, show):
    page = show(demo, "restaurants", streets="true")
    assert "http" not in page.get("plotly_chart")[0].proto.spec
    assert (
        "tile.openstreetmap.org" in page.toggle(key="streets").set_value(True).run().get("plotly_chart")[0].proto.spec
    )


def test_the_analyst_shares_on_the_page(demo_copy, show):
    page = show(demo_copy, "data", tab="sharing")
    page.toggle[0].set_value(True).run()
    change_sharing(demo_copy.root, viewers=["kim@example.com", "lee@example.com"])  # as from a second tab
    page.run().multiselect[0].unselect("kim@example.com").run()
    assert read_sharing(demo_copy.root) == Sharing(viewers=("lee@example.com",), staff_names=True)
    assert page.subheader[0].value == "Shared with 1 viewer"
