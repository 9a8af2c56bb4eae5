import json

import numpy as np
import pandas as pd
import pytest

import engine
from engine.insights.topics import shares, words
from engine.topics.edits import TopicEditor
from engine.topics.groups import leading_words, stray_edits, topic_groups

NAMES = {"Long waits", "Noise", "Friendly staff", "The view"}


def by_name(analysis):
    return {group.name: group.topics for group in topic_groups(analysis)}


def editor(analysis):
    return TopicEditor(analysis.edits, leading_words(analysis))


def refitted(analysis, **changes):
    topics = analysis.settings.topics.model_copy(update=changes)
    return engine.update(analysis.root, settings=analysis.settings.model_copy(update={"topics": topics}))


def test_topics_are_named_and_go_with_their_stars(analysis):
    topics = shares.prevalence(analysis).set_index("name")
    assert set(topics.index) == NAMES
    assert topics["share"].sum() == pytest.approx(1)
    assert topics["stars"][["Long waits", "Noise"]].max() < 2.5 < 4.5 < topics["stars"]["The view"]
    assert "marjorie" not in set(analysis.table("topic_words")["word"])
    assert "drizzle" in list(leading_words(analysis)[by_name(analysis)["Long waits"][0]])[:8]  # no cue, but it belongs


@pytest.mark.parametrize("settings", [{"model": "lda"}, {"guided": False}, {"covariates": ["venue_id", "cuisine"]}])
def test_other_settings_find_the_same_topics(analyse_topics, four_subjects, settings):
    venues = pd.DataFrame({"name": ["Quay", "Mill", "Barn"], "cuisine": ["Seafood", "Pub", None]})
    assert set(by_name(analyse_topics(four_subjects, venues, n_topics=4, **settings))) == NAMES


def test_planted_effects_show(analysis):
    topics = by_name(analysis)
    assert shares.covariates(analysis) == ["rating", "time", "venue"]
    assert shares.trend(shares.effects(analysis, topics["Long waits"], "time")) == 1
    venues = shares.effects(analysis, topics["The view"], "venue").set_index("level")
    assert shares.differ(venues)
    assert venues["low"]["Quay"] > 3 * venues["high"][["Mill", "Barn"]].max()
    cells = shares.venue_shares(analysis)
    assert cells.loc[cells["ratio"].idxmax(), ["venue", "name"]].tolist() == ["Quay", "The view"]
    assert not shares.differ(shares.effects(analysis, topics["Noise"], "venue").query("level != 'Quay'"))


def test_intervals_include_the_doubt_about_the_shares(analysis):
    (topic,) = by_name(analysis)["Noise"]
    low_stars = analysis.query("SELECT t.* FROM review_topics t JOIN kept USING (row) WHERE rating = 5")[
        f"topic_{topic}"
    ]
    assert shares.effects(analysis, (topic,), "rating")["error"].iloc[-1] > 1.1 * low_stars.sem()


def test_dates_known_to_the_year_are_shown_by_year(analyse_topics, four_subjects):
    ago = np.array(["2 weeks ago", "2 years ago", "3 years ago"])[four_subjects.index // 300]
    analysis = analyse_topics(four_subjects.assign(date=ago), n_topics=4)
    periods = shares.effects(analysis, by_name(analysis)["Long waits"], "time")
    assert periods["level"].dt.is_year_start.tolist() == [True] * 3
    assert shares.trend(periods) == 0


def test_quotes_mark_the_topics_own_words(analysis):
    marks = words.typical_quotes(analysis, by_name(analysis)["Noise"], limit=3).merge(analysis.table("reviews"))
    assert marks["row"].nunique() == 3
    marked = {mark.text[mark.start : mark.stop] for mark in marks.itertuples()}
    assert marked <= {"loud", "noisy", "deafening", "noise", "volume", "shouting", "echo"}


def test_reviews_about_a_topic_are_those_with_its_words(analysis):
    about = analysis.query(f"SELECT text FROM kept WHERE {shares.about_sql(by_name(analysis)['Noise'])}")
    assert (
        about["text"].tolist()
        == analysis.query("SELECT text FROM kept WHERE text SIMILAR TO '.*(loud|nois|echo).*'")["text"].tolist()
    )


def test_the_files_own_columns_may_have_any_name(analyse_topics, four_subjects):
    analysis = analyse_topics(four_subjects.assign(share="x", topic_1="y", level="z", cuisine="Pub"), n_topics=4)
    assert words.typical_quotes(analysis, (1,))["row"].nunique() == 5
    assert len(shares.effects(analysis, (1,), "rating")) == 2


def test_the_word_map_keeps_our_numbers(analysis):
    data = json.loads(words.word_map(analysis))
    assert data["topic.order"] == data["mdsDat"]["topics"] == [1, 2, 3, 4]
    assert np.isfinite(data["mdsDat"]["x"] + data["mdsDat"]["y"]).all()


def test_blind_shares_ignore_the_rating(analysis, four_subjects, tmp_path):
    text = "It was loud there and the staff were friendly"
    twins = four_subjects.head(2).assign(text=text, rating=[1, 5], restaurant=["Mill", "Barn"])
    twins.to_csv(tmp_path / "more.csv", index=False)
    before = analysis.table("topic_words")
    analysis = engine.add_reviews(engine.read_reviews([tmp_path / "more.csv"]), analysis.root)
    informed, blind = (
        analysis.table(name).set_index("row").tail(2) for name in ("review_topics", "review_topics_blind")
    )
    assert blind.iloc[0].equals(blind.iloc[1])
    assert np.abs(informed.iloc[0] - informed.iloc[1]).max() > 0.1
    assert analysis.table("topic_words").equals(before)


def test_rename_merge_and_leave_out(analysis):
    topics, change = by_name(analysis), editor(analysis)
    both = tuple(sorted(topics["Noise"] + topics["Long waits"]))
    apart = shares.prevalence(analysis).set_index("name")["share"]
    change.rename(topics["Noise"], "  Din ")
    change.merge(both)
    change.rename(both, "Hassle")
    change.use_in_recommender(both, False)
    assert {group.name: group.in_recommender for group in topic_groups(analysis)} == {
        "Hassle": False,
        "Friendly staff": True,
        "The view": True,
    }
    merged = shares.prevalence(analysis).set_index("name")["share"]["Hassle"]
    assert merged == pytest.approx(apart["Noise"] + apart["Long waits"])
    assert {"loud", "queue"} < set(words.group_words(analysis).query("number == @both[0]")["word"].head(14))

    change.split(both)
    change.use_in_recommender(both, True)
    assert by_name(analysis)["Din"] == topics["Noise"]
    change.rename(topics["Noise"], "")
    assert (by_name(analysis), analysis.edits.get("topic_use")) == (topics, {})


def test_two_topics_never_share_a_name(analysis):
    editor(analysis).rename(by_name(analysis)["Noise"], "The view")
    assert len(by_name(analysis)) == 4


def test_edits_follow_their_topics_through_a_refit_or_wait_for_review(analysis):
    topics, change = by_name(analysis), editor(analysis)
    change.rename(topics["The view"], "Panorama")
    change.use_in_recommender(topics["The view"], False)
    change.rename(topics["Long waits"], "Queues")
    waits = ("queue", "long wait", "line", "waiting", "waitlist", "pavement", "drizzle")
    analysis = refitted(analysis, n_topics=3, stop_words=waits)

    assert by_name(analysis)["Panorama"] != topics["The view"]
    assert [group.name for group in topic_groups(analysis) if not group.in_recommender] == ["Panorama"]
    (stray,) = stray_edits(analysis)
    assert stray.description == "Named “Queues”"
    assert "Queues" not in by_name(analysis)
    (noise,) = by_name(analysis)["Noise"]
    editor(analysis).settle(stray.kind, stray.key, noise)
    assert (by_name(analysis)["Queues"], stray_edits(analysis)) == ((noise,), [])


@pytest.mark.parametrize("texts", [["Friendly staff and a lovely view"], [f"😀 {n}" for n in range(40)]])
def test_too_little_text_is_explained(analyse_topics, texts):
    record = analyse_topics(pd.DataFrame({"text": texts, "rating": 5})).records["topics"]
    assert record.state == "skipped"
    assert "review" in record.reason


@pytest.mark.parametrize(
    ("settings", "reason"), [({"covariates": ["weather"]}, "“weather”"), ({"n_topics": 50}, "enough for 9 topics")]
)
def test_impossible_settings_are_explained(analyse_topics, four_subjects, settings, reason):
    assert reason in analyse_topics(four_subjects, **settings).records["topics"].reason


def test_chinese_reviews(analyse_topics):
    rng = np.random.default_rng(0)
    subjects = (["价格实惠", "性价比很高", "划算", "便宜", "超值"], ["服务员热情", "态度亲切", "礼貌", "客气", "热心"])
    texts = ["，".join(rng.permutation(subjects[n % 2])[:4]) for n in range(120)]
    analysis = analyse_topics(pd.DataFrame({"text": texts, "rating": 5}), n_topics=2)
    assert set(by_name(analysis)) == {"Good value", "Friendly staff"}
