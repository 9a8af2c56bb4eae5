import pytest
from typer.testing import CliRunner

from dashboard.cli import app


def run(demo, *options):
    return CliRunner().invoke(app, ["explain", str(demo.root), *options])


def test_it_lists_what_counts(demo):
    assert "Food quality" in run(demo, "--model", "drivers", "--groups").output


def test_it_explains_one_forecast(demo):
    pair = demo.query("SELECT user_id, venue_id FROM kept ORDER BY row LIMIT 1")
    output = run(demo, "--guest", pair["user_id"][0], "--venue", pair["venue_id"][0]).output
    assert f"This one: {demo.predict(pair)[0]:.2f}" in output


@pytest.mark.parametrize(
    ("options", "message"), [(["--model", "als"], "It has: drivers, hybrid, ranker"), (["--guest", "x"], "--venue")]
)
def test_a_wrong_option_is_named(demo, options, message):
    assert message in str(run(demo, *options).exception)
