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


def test_it_explains_a_pick_from_visits_that_the_ranker_has_not_seen(demo_copy):
    guest = demo_copy.query("SELECT user_id FROM kept ORDER BY row LIMIT 1")["user_id"][0]
    first, second = demo_copy.recommend([guest], k=2)["venue_id"]
    options = "--model", "ranker", "--guest", guest, "--venue", second
    before = run(demo_copy, *options).output
    demo_copy.guest(guest).rate(first, 5)
    after = run(demo_copy, *options).output
    assert "This one" in after and after != before


@pytest.mark.parametrize(
    ("options", "message"), [(["--model", "als"], "It has: drivers, hybrid, ranker"), (["--guest", "x"], "--venue")]
)
def test_a_wrong_option_is_named(demo, options, message):
    assert message in str(run(demo, *options).exception)
