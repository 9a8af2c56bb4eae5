import shutil

import pandas as pd
import pytest

import engine
from dashboard import session
from engine.analysis.sharing.choices import Shown
from engine.analysis.sharing.viewing import ViewedAnalysis
from engine.analysis.stage_list import STAGES
from engine.insights.reviews import answers
from engine.insights.reviews.search import BEST, Search, count_found, find
from engine.insights.scope import Scope
from engine.insights.sentiment.themes import theme_summary, tracked_questions

SKIPPED = tuple(name for name in STAGES if name not in ("screening", "tokens", "reader", "search", "themes"))
KINDS = {  # venue, stars, year, how many, text
    "rude": ("Quay", 1, 2025, 12, "The waiter was very rude to us."),
    "impolite": ("Quay", 2, 2025, 8, "Staff were arrogant and impolite."),
    "rice": ("Mill", 4, 2024, 6, "The rice was delicious."),
    "price": ("Mill", 4, 2025, 30, "Great price for lovely food."),
    "birthday": ("Mill", 5, 2024, 10, "We came for my birthday, but the soup was cold."),
    "anniversaire": ("Quay", 5, 2024, 7, "Nous avons fêté mon anniversaire en famille dans ce beau restaurant."),
    "maria": ("Mill", 5, 2025, 6, "Our waitress Maria was wonderful and very friendly."),
    "view": ("Quay", 5, 2024, 30, "Beautiful view of the river from the terrace."),
}


def reviews_of(kinds):
    rows = [
        (name, venue, stars, f"{year}-06-{n % 28 + 1:02}", f"{text} Visit {n}.")
        for name, (venue, stars, year, many, text) in kinds.items()
        for n in range(many)
    ]
    return pd.DataFrame(rows, columns=["planted", "restaurant", "rating", "date", "text"])


@pytest.fixture(scope="module")
def analysis(tmp_path_factory):
    folder = tmp_path_factory.mktemp("asked")
    reviews_of(KINDS).to_csv(folder / "reviews.csv", index=False)
    dataset = engine.read_reviews([folder / "reviews.csv"])
    return engine.analyze(dataset, folder / "analysis", settings=engine.Settings(skip=SKIPPED))


def planted(analysis, rows):
    return analysis.table("reviews").set_index("row")["planted"][list(rows)].value_counts().to_dict()


def found(analysis, **search):
    return planted(analysis, find(analysis, Search(**search), limit=999)["row"].unique())


@pytest.mark.parametrize(
    ("search", "expected"),
    [
        ({"words": "rice"}, {"rice": 6}),
        ({"question": "rice"}, {"rice": 6}),
        ({"words": "rude"}, {"rude": 12}),
        ({"question": "rude"}, {"rude": 12, "impolite": 8}),
        ({"question": "rude -waiter"}, {"impolite": 8}),
        ({"question": 'rude "to us"'}, {"rude": 12}),
        ({"question": '"rice" OR "fete"'}, {"rice": 6, "anniversaire": 7}),
        ({"words": "cold birthday"}, {"birthday": 10}),
        ({"question": "xqzv jjjjj"}, {}),
        ({"question": "mortgage interest rates"}, {}),
        ({"question": "?!"}, {}),
    ],
)
def test_what_a_question_finds(analysis, search, expected):
    assert found(analysis, **search) == expected


def test_search_gives_the_best_sentences_in_any_language(analysis):
    best = analysis.search("unfreundlicher Kellner", k=5).merge(analysis.table("reviews"))
    assert len(best) == 5
    assert best["score"].is_monotonic_decreasing
    assert {hit.text[hit.start : hit.end] for hit in best.itertuples()} <= {KINDS["rude"][4], KINDS["impolite"][4]}
    assert analysis.search("xqzv").empty
    assert list(analysis.search(""))[:4] == ["row", "start", "end", "score"]


def test_the_figures_agree_with_their_evidence(analysis):
    search = Search(question="rude")
    answer = answers.answer(analysis, search)
    assert (answer.reviews, answer.by_meaning, answer.of, answer.rating) == (20, 8, 109, 1.4)
    assert answer.gap.low < answer.gap.stars == 1.4 - answer.rest_rating < answer.gap.high < 0
    assert count_found(analysis, search) == (20, 1.4)
    assert find(analysis, search, order=BEST, limit=99)["row"].nunique() == 20
    assert answers.point_asked(analysis, search) == Search(point="rude")
    assert answers.point_asked(analysis, Search(question="rice")) is None
    trend = answers.trend(analysis, search)
    assert (trend.periods["reviews"].sum(), trend.side) == (20, 1)
    assert answers.by_venue(analysis, search).iloc[0][["venue_id", "reviews", "side"]].tolist() == ["Quay", 20, 1]
    first = answers.points_made(analysis, search).iloc[0]
    assert (first["point"], first["reviews"]) == (
        "rude",
        count_found(analysis, Search(question="rude", point="rude"))[0],
    )


def test_a_comparison_claims_only_a_real_gap(analysis):
    def contrast(*words):
        return answers.contrast(analysis, *(Search(words=each) for each in words))

    assert contrast("view", "rude").gap[::3] == (4, 1)
    assert contrast("view", "birthday").gap.side == 0
    same = contrast("view", "river")
    assert (same.both, same.gap, same.points["side"].any()) == (30, None, False)


def test_occasions_are_tracked_in_french_too(analysis):
    tracked = tracked_questions(analysis).set_index("theme")["reviews"].to_dict()
    assert tracked == {"birthday": 17, "family": 7}
    assert "birthday" not in theme_summary(analysis)["theme"].tolist()
    marked = find(analysis, Search(theme="birthday", scope=Scope.of("Mill"))).iloc[0]
    assert KINDS["birthday"][4][marked["start"] : marked["stop"]] == "We came for my birthday,"


def test_no_name_leads_a_viewer_to_a_review(analysis):
    viewed = ViewedAnalysis(analysis.root, shown=Shown())
    assert found(analysis, question="Maria") == {"maria": 6}
    for name in ("Maria", "Mariah", '"Maria"'):
        assert count_found(viewed, Search(question=name))[0] == 0
    assert count_found(viewed, Search(question="friendly waitress"))[0] >= 6


def test_a_question_saved_on_the_page_follows_added_reviews(analysis, show, tmp_path, monkeypatch):
    copy = engine.open_analysis(shutil.copytree(analysis.root, tmp_path / "copy"))
    monkeypatch.setattr(session, "rerun_analysis", lambda: engine.update(copy.root))
    page = show(copy, "reviews", words="rude")
    assert page.header[0].value == "About 20 reviews, 18% of 109"
    assert any("estimate" in caption.value for caption in page.caption)
    next(button for button in page.button if button.label == "Save the theme").click().run()
    assert found(copy, theme="own_1", tone=-1) == {"rude": 12, "impolite": 8}

    reviews_of({"new": ("Mill", 1, 2025, 1, "Such a rude manager.")}).to_csv(tmp_path / "more.csv", index=False)
    engine.add_reviews(engine.read_reviews([tmp_path / "more.csv"]), copy.root)
    assert found(copy, theme="own_1") == found(copy, question="rude") == {"rude": 12, "impolite": 8, "new": 1}


def test_the_page_compares_two_questions(analysis, show):
    assert show(analysis, "reviews", words="rice", versus="view").header[0].value == (
        "“view” gets 1.00 stars more than “rice”"
    )


def test_without_an_index_only_words_count_and_the_page_says_so(analysis, show, tmp_path):
    copy = engine.open_analysis(shutil.copytree(analysis.root, tmp_path / "copy"))
    engine.update(copy.root, settings=engine.Settings(skip=(*SKIPPED, "search")))
    assert planted(copy, copy.search("rude waiter", k=99)["row"]) == {"rude": 12}
    assert any("Only your very words" in caption.value for caption in show(copy, "reviews", words="rude").caption)
