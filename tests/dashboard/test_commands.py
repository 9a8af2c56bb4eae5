import io
import subprocess
import sys
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import engine
from dashboard.cli import app
from dashboard.report import spreadsheets
from dashboard.shell.access import SignIn
from dashboard.shell.server import streamlit_options
from sample_data import city, stories

FORMULAS = ["=1+1", "+1", "-1+A1", "@SUM(A1)", "{=1+1}", "\t=1", " =1", "https://example.com"]


def run(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


def test_help_loads_no_heavy_library():
    code = "import sys, dashboard.cli; assert not {'pandas', 'numpy', 'streamlit', 'pydantic'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_analyze_list_and_delete(tmp_path):
    reviews, _ = city.write(tmp_path, scale=0.05)
    assert run("analyze", reviews, "--name", "Town", "--set", "skip=tokens,recommenders,personas").exit_code == 0
    analysis_id, listed = run("list").output.split(maxsplit=1)
    assert listed.startswith("Town")
    assert run("delete", analysis_id, "--yes").exit_code == 0
    assert run("list").output.startswith("No analyses")


def test_an_error_is_one_line_without_a_traceback(tmp_path):
    command = [sys.executable, "-c", "from dashboard.cli import main; main()", "report", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, f"Error: {tmp_path} is not an analysis: it has no manifest.json.\n")


def test_recommend_writes_the_apis_lists(demo, tmp_path):
    guest = demo.table("kept")["user_id"][0]
    run("recommend", demo.root, guest, "-k", 3, "--out", tmp_path / "lists.csv")
    assert pd.read_csv(tmp_path / "lists.csv")["venue_id"].tolist() == demo.recommend([guest], k=3)["venue_id"].tolist()


def test_export_never_overwrites_unasked(demo, tmp_path):
    (tmp_path / "reviews.csv").write_text("mine")
    with pytest.raises(engine.UserError, match="exists already"):
        run("export", demo.root, "--out", tmp_path)
    assert (tmp_path / "reviews.csv").read_text() == "mine"
    run("export", demo.root, "--out", tmp_path / "all")
    assert {path.stem for path in (tmp_path / "all").iterdir()} == set(demo.table_names)
    assert len(pd.read_csv(tmp_path / "all" / "reviews.csv")) == demo.manifest.n_reviews


def test_the_report_and_the_workbook_name_no_reviewer(demo, tmp_path):
    run("report", demo.root, "--out", tmp_path / "r.html", "--venue", stories.SLOW_VENUE.name)
    run("report", demo.root, "--out", tmp_path / "r.xlsx")
    report = (tmp_path / "r.html").read_text(encoding="utf-8").partition("<script>")[0]
    sheets = pd.read_excel(tmp_path / "r.xlsx", sheet_name=None, engine="calamine")
    assert "Fix first: slow food or drinks" in report
    assert len(sheets["Restaurants"]) == demo.manifest.n_venues
    written = report + "".join(sheet.to_csv() for sheet in sheets.values())
    people = demo.table("reviews")
    full_names = people["user_name"][people["user_name"].str.contains(" ", na=False)]
    assert not [who for who in {*(" " + people["user_id"].dropna()), *full_names} if who in written]


def test_formulas_stay_text():
    table = pd.DataFrame({"=name": FORMULAS, "number": -1.5})
    cells = pd.read_csv(io.BytesIO(spreadsheets.to_csv(table)))
    assert cells.columns[0] == "'=name"
    assert not cells.iloc[:, 0].str.strip().str[0].isin(list("=+-@")).any()
    assert (cells["number"] == -1.5).all()
    sheet = pd.read_excel(io.BytesIO(spreadsheets.to_excel({"a/b": table})), engine="calamine")
    assert sheet["=name"].tolist() == FORMULAS


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.text(st.characters(codec="utf-8", min_codepoint=32), min_size=1))
def test_a_csv_cell_gains_at_most_an_apostrophe(text):
    written = spreadsheets.to_csv(pd.DataFrame({"n": [1], "text": [text]}))
    assert pd.read_csv(io.BytesIO(written), dtype=str, keep_default_na=False)["text"][0] in (text, f"'{text}")


def test_the_server_is_private_by_default():
    options = streamlit_options()
    assert (options["server.address"], options["browser.gatherUsageStats"]) == ("127.0.0.1", False)
    assert options["client.showErrorDetails"] == "none"
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
    assert ".streamlit/config.toml" in project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]


def test_listening_beyond_loopback_needs_sign_in(monkeypatch):
    monkeypatch.setattr("dashboard.cli.open.serve", lambda *_: pytest.fail("it started"))
    with pytest.raises(engine.UserError, match="--sign-in"):
        run("open", "--host", "0.0.0.0")


def test_a_sign_in_file_must_be_complete(tmp_path):
    path = tmp_path / "sign-in.toml"
    auth = "[auth]\nredirect_uri='https://reviews.example.com/oauth2callback'\nclient_id='a'\nclient_secret='b'\n"
    auth += "server_metadata_url='https://id.example.com'\ncookie_secret="
    for text, message in (("[auth]", "lacks"), (auth + "'short'", "random"), (auth + repr("x" * 40), "nobody")):
        path.write_text(text)
        with pytest.raises(engine.UserError, match=message):
            SignIn.read(path)
    path.write_text(auth + repr("x" * 40) + "\n[people]\nviewers=['Kim@example.com']")
    people = SignIn.read(path)
    claims = (True, "true", None, False, "false", "", 0)
    assert [people.role_of("kim@EXAMPLE.com", claim) for claim in claims] == ["viewer"] * 2 + [None] * 5
    assert people.role_of("other@example.com", True) is None
    path.write_text(path.read_text() + "\naddresses_are_verified = true")
    assert [SignIn.read(path).role_of("kim@example.com", claim) for claim in (None, False)] == ["viewer", None]
