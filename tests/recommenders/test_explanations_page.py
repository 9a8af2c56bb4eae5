import json

import pytest

from engine.insights.explanations import feature_importance, group_importance


def traces(app):
    return [trace for chart in app.get("plotly_chart") for trace in json.loads(chart.proto.spec)["data"]]


@pytest.mark.parametrize("tab", ["What counts", "Which way", "One feature", "One forecast"])
def test_each_tab_draws_its_chart(demo, show, tab):
    app = show(demo, "explanations", tab=tab)
    assert not app.error
    assert traces(app)


def test_the_waterfall_is_titled_with_the_forecast_also_for_a_newcomer(demo, show):
    app = show(demo, "explanations", tab="One forecast", guest="A newcomer")
    venue = demo.query("SELECT venue_id FROM kept GROUP BY ALL ORDER BY count(*) DESC, venue_id LIMIT 1")
    stars = demo.predict(venue.assign(user_id=None))[0]
    assert any(title.value.startswith("A newcomer") and f"{stars:.1f} stars" in title.value for title in app.subheader)


def test_a_group_weighs_no_more_than_its_features_together(demo):
    together = feature_importance(demo).groupby("group")["importance"].sum()
    groups = group_importance(demo).set_index("group")["importance"]
    assert (groups <= together[groups.index] + 1e-6).all()
    assert groups.is_monotonic_decreasing
