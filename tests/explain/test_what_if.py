"""What a moved slider does, how its values are written, and which list a "Why?" explains."""

from types import SimpleNamespace
from urllib.parse import parse_qs

import numpy as np
import pandas as pd
import pytest

from engine.explain.explainer import Case
from engine.insights.explanations import what_if
from engine.insights.explanations.cases import explain_many, explain_one
from engine.insights.explanations.effects import END_OF_SCALE, differences
from engine.insights.explanations.what_if import consequences, notches
from engine.insights.recommenders import comparison
from engine.personality.pseudonyms import pseudonym
from engine.recommenders.serving.wishes import Wishes

GENEROSITY = "Guest: generosity with stars"


@pytest.mark.parametrize("moved", ["ab", "abcdefg"])
def test_sliders_share_what_they_do_together_and_the_untouched_get_nothing(monkeypatch, moved):
    columns = np.array(list("abcdefgh"))
    planted = SimpleNamespace(
        model=SimpleNamespace(columns=columns),
        explain=lambda *_: SimpleNamespace(values=pd.DataFrame([[0.0] * 7 + [1.0]], columns=columns)),
        outputs=lambda values: values[:, 0] * (values[:, 1] + values[:, 7]) - 3 * values[:, 1],
    )
    monkeypatch.setattr(what_if, "explainer", lambda *_, **__: planted)
    steps = consequences(None, "hybrid", Case(), {name: {name: 1.0} for name in moved}).set_index("name")
    assert steps["effect"].to_dict() == pytest.approx(dict.fromkeys(moved, 0) | {"a": 1.5, "b": -2.5}, abs=0.1)
    assert steps["effect"].sum() == pytest.approx(-1) and set(steps["note"]) == {"higher"}


def test_a_forecast_cut_at_five_blames_no_other_feature(demo):
    whole = explain_many(demo, "hybrid")
    case = whole.case(int((whole.outputs - 4.7).abs().argmin()))
    rise = {"guest:stars:bias": 5.0}
    one, other = explain_one(demo, "hybrid", case), explain_one(demo, "hybrid", case, rise)
    assert other.cases["uncut"][0] > 5.2 and other.outputs[0] == pytest.approx(5)

    steps = consequences(demo, "hybrid", case, {GENEROSITY: rise})
    assert steps["name"].tolist() == [GENEROSITY]
    assert steps["effect"][0] == pytest.approx(5 - one.outputs[0], abs=1e-4)
    apart = differences(other, one, "name").set_index("name")["effect"]
    assert apart[END_OF_SCALE] == pytest.approx(5 - other.cases["uncut"][0], abs=1e-4)
    assert apart.drop([GENEROSITY, END_OF_SCALE]).abs().max() < 0.1


@pytest.mark.parametrize(
    ("model", "key", "value", "written"),
    [
        ("hybrid", "venue:stars:bias", -0.5, "-0.50 ★ against the average"),
        ("hybrid", "guest:stars:reviews", 1, "1 review"),
        ("hybrid", "venue:stars:five", 0.25, "25% of reviews"),
        ("hybrid", "guest:length:length", np.log(201), "200 characters"),
        ("hybrid", "pair:topic:match", 9, "higher than 100% of cases"),
        ("ranker", "km_usual", np.log(3.5), "2.5 km"),
        ("drivers", "food:food_good", 0, "not mentioned"),
        ("drivers", "food:food_good", 99, "stronger than 100% of mentions"),
    ],
)
def test_a_slider_is_in_its_features_unit(demo, model, key, value, written):
    whole = explain_many(demo, model)
    one = explain_one(demo, model, whole.case(0), {key: value})
    assert notches(one, whole, one.labels["name"][key]).own == f"{written} (as it is)"


def test_why_gives_the_rank_on_a_filtered_list(demo):
    guest, wishes = comparison.frequent_guests(demo)["user_id"][300], {"price": [1, 3]}
    picks = demo.recommend([guest], k=4, model="ranker", **wishes)["venue_id"]
    places = [
        explain_one(demo, "ranker", Case(guest, venue, wishes=Wishes(**wishes))).cases["place"][0] for venue in picks
    ]
    assert places == [1, 2, 3, 4]


def test_why_on_a_tested_list_explains_that_list(demo, show):
    guest = comparison.tested_guests(demo)["user_id"].iloc[100]
    picks = comparison.tested_list(demo, guest, "ranker").head(5)
    places = [
        explain_one(demo, "ranker", Case(guest, venue, tested=True)).cases["place"][0] for venue in picks["venue_id"]
    ]
    assert places == picks["rank"].tolist()

    page = show(demo, "recommenders", tab="guest", guest=guest, models="ranker")
    fourth = [link for link in page.get("page_link") if "Why?" in link.proto.label][3]
    title = show(demo, "explanations", **parse_qs(fourth.proto.query_string)).subheader[0].value
    assert f"is number 4 for {pseudonym(guest)}, as tested" in title
