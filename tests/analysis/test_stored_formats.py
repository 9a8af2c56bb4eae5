"""What users stored with a release opens whole. Each file in stored/ was packed by that release: never remake one."""

import json
from pathlib import Path
from runpy import run_path

import numpy as np
import pandas as pd
import pytest

import engine
from dashboard.shell.navigation import VIEWS
from engine.analysis import additions
from engine.analysis.archive import unpack
from engine.topics.groups import topic_groups
from sample_data import city

STORED = Path(__file__).with_name("stored")
N_REVIEWS = 339
OLD_TABLES = [
    *(("sentiment", {"tab": tab}) for tab in ("score", "stars", "edit")),
    ("changes", {"span": "all"}),
    ("explanations", {"tab": "why"}),
    ("personality", {"tab": "one"}),
]
FORECASTS = [3.9295, 4.3995, 4.0554]


@pytest.fixture
def first_format():
    return engine.open_analysis(unpack(STORED / "format-1.aftertaste"))


def test_format_1_opens_with_its_tables_models_edits_and_feedback(first_format, show):
    analysis = first_format
    assert set(analysis.stages.values()) == {"done"}
    assert len(analysis.table("reviews")) == analysis.report.kept == N_REVIEWS
    assert all(len(analysis.table(name).columns) for name in analysis.table_names)
    assert analysis.edits.get("group") == {"My restaurants": ["v01", "v02"]}
    assert analysis.edits.get("lexicon") == {"moreish": 2}
    assert "Named by the analyst" in [group.name for group in topic_groups(analysis)]
    assert [(event.user_id, event.venue_id, event.stars) for event in analysis.feedback.events()] == [
        ("visitor", "v03", 5)
    ]

    pairs = analysis.table("reviews")[["user_id", "venue_id"]][:3]
    assert analysis.predict(pairs) == pytest.approx(FORECASTS, abs=1e-3)
    explanation = analysis.explain(pairs)
    assert explanation.values.sum(axis=1) + explanation.base_values == pytest.approx(FORECASTS, abs=1e-3)
    for model in analysis.table("models")["model"]:
        assert np.isfinite(analysis.recommend(pairs["user_id"][:1], k=3, model=model)["score"]).sum() == 3
    assert "v03" not in analysis.recommend(["visitor"])["venue_id"].tolist()
    for view in VIEWS:
        assert not show(analysis, view.name).error
    assert "Update the analysis" in [button.label for button in show(analysis, "sentiment").button]
    for view, query in OLD_TABLES:
        page = show(analysis, view, **query)
        assert page.subheader and not page.error


def test_format_1_takes_more_reviews(first_format, tmp_path):
    before = {name: first_format.table(name) for name in ("reviews", "venues")}
    city.generate(seed=1, scale=0.05)[0][:20].drop(columns="review_id").to_csv(tmp_path / "more.csv", index=False)
    updated = engine.add_reviews(engine.read_reviews([tmp_path / "more.csv"]), first_format.root)
    assert (updated.manifest.n_reviews, set(updated.stages.values())) == (N_REVIEWS + 20, {"done"})
    assert len(updated.feedback.events()) == 1
    assert updated.table("points")["row"].nunique() > N_REVIEWS / 2
    assert [(each.number, each.new) for each in updated.additions] == [(0, N_REVIEWS), (1, 20)]
    additions.undo(updated.root)
    pd.testing.assert_frame_equal(updated.table("reviews"), before["reviews"])
    pd.testing.assert_frame_equal(updated.table("venues"), before["venues"])
    assert updated.manifest.format_version == 2


@pytest.mark.parametrize("facts", sorted(STORED.glob("format-*.json")), ids=lambda path: path.stem)
def test_a_later_format_opens_with_all_that_was_noted_of_it(facts):
    analysis = engine.open_analysis(unpack(facts.with_suffix(".aftertaste")))
    assert set(analysis.stages.values()) == {"done"}
    assert run_path(STORED / "make.py")["facts"](analysis) == json.loads(facts.read_text())
    additions.undo(analysis.root)
    assert [each.kind for each in analysis.additions] == ["reviews", "reviews"]
