"""The import flow of the Data page, and the staging behind it."""

import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

from dashboard.shell.access import Visitor
from engine.analysis import job, library
from engine.analysis.analysis import open_analysis
from engine.analysis.folder import save_dataset
from engine.ingest.staging import Staged, safe_name

SHEET = "Restaurant,Guest,Stars,Mood,Date\nLuna,Ada,5,1,03/04/2024\nHeron,Bo,4,2,05/06/2024\n"


def import_flow():
    from dashboard.views.data.upload import steps as data_import

    data_import.render()


def report_tab():
    from dashboard import session
    from dashboard.views.data import report as data_report

    data_report.render(session.current())


@pytest.fixture
def visit(read, tmp_path, monkeypatch):
    """visit(script, **query) opens a section in a new browser session, with a small stored analysis open."""
    monkeypatch.setattr(job, "start", lambda folder: None)
    rows = "Luna,Ada,5,2024-04-03,\nLuna,Di,3,2024-01-09,Das Essen war leider kalt\nLuna,Ed,,,\n"
    save_dataset(read("restaurant,guest,stars,date,text\n" + rows), tmp_path / "open", name="Spring")

    def run(script=import_flow, **query):
        app = AppTest.from_function(script, default_timeout=120)
        app.session_state["open_folder"] = tmp_path / "open"
        app.session_state["permit"] = Visitor().permit(tmp_path / "open")
        app.query_params.update(query)
        return checked(app)

    return run


def checked(element):
    app = element.run()
    assert not app.exception, [error.message for error in app.exception]
    return app


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def drop(app, *files):
    return checked(app.file_uploader[0].set_value([(name, text.encode(), "text/csv") for name, text in files]))


def refreshed(visit, app):
    return visit(**app.query_params)


def test_from_a_dropped_file_to_a_started_analysis_across_a_refresh(visit):
    app = drop(visit(), ("../feedback.csv", SHEET))
    app = checked(labelled(app.button, "3 April 2024").click())
    app = checked(labelled(app.selectbox, "Rating").set_value("Mood"))
    app = checked(app.multiselect[0].set_value(["Heron"]))
    app = refreshed(visit, app)
    token = app.query_params["upload"]
    app = checked(labelled(app.button, "Start the analysis").click())

    (folder,) = library.list_analyses()
    analysis = open_analysis(folder)
    reviews = analysis.table("reviews")
    assert (analysis.manifest.name, list(reviews["rating"]), reviews["date"][0].month) == ("feedback", [1, 2], 4)
    assert analysis.edits.get("group") == {"My restaurants": ["Heron"]}
    assert Staged.find(token if isinstance(token, str) else token[0]) is None
    assert labelled(drop(visit(), ("next.csv", SHEET)).selectbox, "Rating").value == "Mood"


def test_adding_to_the_open_analysis_counts_the_overlap_once(visit, tmp_path):
    app = drop(visit(), ("summer.csv", SHEET + "Luna,Cy,2,3,25/06/2024\n"))
    app = checked(app.radio[0].set_value(True))
    checked(labelled(app.button, "Add 2 reviews").click())
    assert list(open_analysis(tmp_path / "open").table("reviews")["user_id"]) == ["Ada", "Di", "Bo", "Cy"]


def test_files_as_venues_a_merge_and_the_papers_minimums(visit):
    app = drop(visit(), ("Luna.csv", "stars,text\n5,Good\n"), ("Luna restaurant.csv", "stars,text\n4,Fine\n"))
    app = checked(labelled(app.radio, "The files do not name a restaurant").set_value("file"))
    assert app.subheader[0].value == "2 reviews of 2 restaurants"
    app = checked(labelled(app.button, "Merge").click())
    assert app.subheader[0].value == "2 reviews of 1 restaurant"
    app = checked(labelled(app.button, "6 and 50, as in Personality Proxies").click())
    assert [field.value for field in app.number_input] == [6, 50]
    assert labelled(app.button, "Start the analysis").disabled


def test_a_file_that_is_not_understood_can_be_explained_or_removed(visit):
    app = drop(visit(), ("odd.csv", "table,covers\n4,2\n9,1\n"))
    assert "looks like a rating" in app.warning[0].value
    app = checked(labelled(app.selectbox, "Rating").set_value("covers"))
    assert app.subheader[0].value.startswith("2 reviews")
    app = drop(app, ("bad.json", "[{"))
    assert "not valid JSON" in app.error[0].value
    assert not checked(app.button(key="remove bad.json").click()).error


def test_the_report_of_an_analysis(visit):
    app = visit(report_tab)
    assert app.subheader[0].value == "2 of 3 rows kept"
    assert "German 1" in app.markdown[0].value


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.text(st.sampled_from("./\\: a") | st.characters(), max_size=300))
def test_a_staged_name_never_leaves_its_folder(name):
    path = safe_name(name)
    assert path.parts and not path.is_absolute()
    assert all(part.strip(". ") and len(part.encode()) <= 120 and ":" not in part for part in path.parts)


def test_staging_keeps_namesakes_apart_and_clears_abandoned_uploads():
    staged = Staged.create()
    for content in (b"one", b"two", b"one"):
        staged.add("reviews.csv", content)
    assert sorted(path.name for path in staged.paths) == ["reviews 2.csv", "reviews.csv"]
    assert Staged.find(f"../uploads/{staged.token}") is None
    os.utime(staged.paths[0].parents[1], (0, 0))
    Staged.create()
    assert Staged.find(staged.token) is None
