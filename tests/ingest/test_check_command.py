import json

import pandas as pd
import pytest
from typer.testing import CliRunner

from dashboard.cli import app
from engine.errors import UserError

SHEET = """Guest,Stars,Mood,Date,Comment
Ada,5,1,03/04/2024,[bold]Good\x1b[2J pie
Bo,4,2,05/06/2024,La sopa estaba muy fría
=Cy,,,,
"""


def check(*arguments):
    return (
        CliRunner().invoke(app, ["check", *map(str, arguments)], catch_exceptions=False, env={"COLUMNS": "200"}).output
    )


def test_it_shows_roles_rows_and_outlook_with_the_files_text_as_text(save, tmp_path):
    output = check(save("a.csv", SHEET), "--date-order", "day-first", "--set-aside", tmp_path / "rest.csv")
    assert "3 rows: 2 kept, 0 duplicates, 1 set aside." in output
    assert "[bold]Good" in output and "\x1b[2J" not in output
    assert "Spanish 1" in output and "only one restaurant" in output
    assert pd.read_csv(tmp_path / "rest.csv")["Guest"].tolist() == ["'=Cy"]


def test_a_correction_is_remembered_only_when_asked(save):
    arguments = (save("a.csv", SHEET), "--json", "--date-order", "month-first")

    def mean(*more):
        return json.loads(check(*arguments, *more))["summary"]["mean_rating"]

    assert [mean("--column", "rating=mood"), mean()] == [1.5, 4.5]
    assert [mean("--column", "rating=mood", "--remember"), mean()] == [1.5, 1.5]


def test_mistakes_are_named(save):
    path = save("a.csv", SHEET)
    for more, cause in [
        ((), "--date-order"),
        (("--column", "rating"), "two parts"),
        (("--set-aside", path), "overwrite"),
    ]:
        with pytest.raises(UserError, match=cause):
            check(path, *more)
