"""Additions from the command line and on the Data page."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest
from typer.testing import CliRunner

import engine
from dashboard.cli import app
from dashboard.shell.access import Visitor
from dashboard.wording import plain
from engine.analysis import api, job, library, locks
from engine.analysis.manifest import read_manifest

EXPORTS = Path(__file__).with_name("exports")


@pytest.fixture(autouse=True)
def no_stage_runs(monkeypatch):
    monkeypatch.setattr(api, "run_stages", lambda *_, **__: None)
    monkeypatch.setattr(job, "start", lambda *_, **__: None)


def run(*arguments, **options):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False, **options).output


def test_a_week_on_the_command_line(stored):
    analysis = stored("week1")
    root = analysis.root
    with pytest.raises(engine.UserError, match="--replace"):
        run("analyze", EXPORTS / "wrong_file.csv", "--out", root)
    with pytest.raises(engine.UserError, match="--anyway"):
        run("analyze", EXPORTS / "wrong_file.csv", "--add-to", root)
    assert "1 new, 12 updated, 0 already there." in run("analyze", EXPORTS / "week2_replies.csv", "--add-to", root)
    assert "reviews moved" in run("merge", root, "Red Fort", "Olive Tree")
    assert "Updated: reply (12)" in run("additions", root)
    run("undo", root, input="n\n")
    assert analysis.manifest.n_venues == 1
    run("undo", root, "--yes")
    assert "Erase Guest 3 and their 1 review?" in run("erase", root, "Guest 3", input="y\n")
    assert (analysis.manifest.n_reviews, analysis.manifest.n_venues) == (12, 2)


def test_analyses_with_one_name_are_told_apart(stored):
    folders = [stored("week1", folder=folder).root for folder in ("a", "b", "c", "d")]
    manifests = {folder: read_manifest(folder).model_copy(update={"name": "Reviews"}) for folder in folders}
    manifests[folders[0]].name = "Other"
    manifests[folders[1]].created = manifests[folders[1]].created.replace(year=2025, month=3, day=4, hour=12)
    manifests[folders[2]].created = manifests[folders[3]].created
    assert [*library.labels(manifests).values()] == ["Other", "Reviews (4 Mar 2025)", "Reviews (c)", "Reviews (d)"]


def tab(name):
    from importlib import import_module

    from dashboard import session

    module = import_module(f"dashboard.views.data.{name}")
    module.render() if name == "upload.steps" else module.render(session.current())


def opened(analysis, name):
    page = AppTest.from_function(tab, args=(name,), default_timeout=120)
    page.session_state["open_folder"], page.session_state["permit"] = analysis.root, Visitor().permit(analysis.root)
    return checked(page)


def checked(element):
    page = element.run()
    assert not page.exception, [error.message for error in page.exception]
    return page


def button(page, label):
    return next(each for each in page.button if each.label == label)


def dropped(analysis, name):
    file = (f"{name}.csv", (EXPORTS / f"{name}.csv").read_bytes(), "text/csv")
    return checked(opened(analysis, "upload.steps").file_uploader[0].set_value([file]))


def confirmed(page, key):
    page.session_state[f"confirm {key}"] = True
    checked(page).button(key=f"agree {key}").click()
    page.session_state[f"confirm {key}"] = True
    return checked(page)


def test_the_next_export_goes_to_its_analysis_on_its_scale_and_can_be_undone(stored):
    analysis = stored("ten_week1")
    page = dropped(analysis, "ten_week2_bad_week")
    with locks.holding(analysis.root):
        assert button(checked(page), "Add 3 reviews").disabled
    checked(button(checked(page), "Add 3 reviews").click())
    assert analysis.table("reviews")["rating"][12:].tolist() == [2, 2.5, 1.5]
    page = opened(analysis, "additions")
    assert plain("3 new, 0 updated, 0 already there.") in [line.value for line in page.markdown]
    confirmed(page, "addition 1")
    assert analysis.manifest.n_reviews == 12


def test_the_page_asks_about_a_foreign_file(stored):
    analysis = stored("week1")
    page = checked(dropped(analysis, "wrong_file").radio[0].set_value(True))
    assert "may not belong here" in page.warning[0].value
    checked(button(page, "Add it anyway").click())
    assert analysis.manifest.n_reviews == 20


def test_merging_a_venue_table_and_erasing_on_the_page(stored):
    analysis = stored("week1")
    page = opened(analysis, "restaurants")
    table = "name,city\nRed Fort,Łódź\n".encode("cp1250")
    page = checked(page.file_uploader[0].set_value(("places.csv", table, "text/csv")))
    assert "cannot be told" in page.warning[0].value
    page = checked(page.selectbox[2].set_value("cp1250"))
    assert not page.warning
    page.selectbox[0].set_value("Olive Tree")
    checked(button(checked(page.selectbox[1].set_value("Red Fort")), "Merge these").click())
    assert analysis.table("venues")[["name", "city"]].to_numpy().tolist() == [["Red Fort", "Łódź"]]

    page = checked(opened(analysis, "erasure").text_input[0].set_value("guest 7"))
    assert analysis.manifest.n_reviews == 12
    confirmed(page, "erase Guest 7")
    assert "Guest 7" not in analysis.table("reviews")["user_id"].tolist()
