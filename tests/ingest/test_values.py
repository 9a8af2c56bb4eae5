"""Ratings, prices, numbers, texts and languages."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine.ingest.languages import detect_languages
from engine.ingest.values.numbers import parse_counts, parse_positions, typed
from engine.ingest.values.prices import parse_prices
from engine.ingest.values.ratings import parse_ratings
from engine.ingest.values.texts import clean_reviewers, clean_texts

QUICK = settings(max_examples=15, deadline=None, derandomize=True)


def column(cells):
    return pd.Series(list(cells), dtype="str")


def listed(values):
    return [None if pd.isna(value) else value for value in values]


def parsed(parse, cases):
    return dict(zip(cases, listed(parse(column(cases))), strict=True))


def test_ratings_in_every_spelling():
    cases = {
        "FIVE": 5,
        "STAR_RATING_UNSPECIFIED": None,
        "three stars": 3,
        "四星": 4,
        "Excellent": 5,
        "Très bien": 4,
        "ui_bubble_rating bubble_50": 5,
        "sml-str45": 4.5,
        "4,5": 4.5,
        "４": 4,
        "4/5": 4,
        "8/10": 4,
        "80%": 4,
        "4.0 of 5 bubbles": 4,
        "Rated 3 stars out of 5": 3,
        "4,0 von 5 Punkten": 4,
        "2 - Poor": 2,
        "4 stars": 4,
        "★★★☆☆": 3,
        "⭐️⭐️": 2,
        "★★★½": 3.5,
        "****": 4,
        "Like": None,
        "0": None,
        "-1": None,
        "44": None,
        "2024-04-05": None,
        "inf": None,
    }
    assert parsed(lambda cells: parse_ratings(cells)[0], cases) == cases


@pytest.mark.parametrize(
    ("cells", "name", "stars"),
    [
        ("10 8 7 3 0", "", [5, 4, 3.5, 1.5, 0.5]),
        ("50 40 35 10", "", [5, 4, 3.5, 1]),
        ("100 80 62", "", [5, 4, 3.1]),
        ("5 4 4 3 7", "", [5, 4, 4, 3, None]),
        ("4 2", "Score (1-10)", [2, 1]),
        ("4 2", "Rating out of 10", [2, 1]),
    ],
)
def test_the_scale_is_decided_for_the_whole_column(cells, name, stars):
    assert listed(parse_ratings(column(cells.split()), name=name)[0]) == stars


@QUICK
@given(st.lists(st.text("0123456789 .,/-e%★*ofstar", max_size=12) | st.text(max_size=6), min_size=1, max_size=20))
def test_whatever_is_written_ratings_and_prices_stay_on_their_scales(cells):
    assert parse_ratings(column(cells))[0].dropna().between(0.5, 5).all()
    assert parse_prices(column(cells)).dropna().isin([1, 2, 3, 4]).all()


@pytest.mark.parametrize(
    "cases",
    [
        {"$": 1, "€€€": 3, "$$ - $$$": 2, "￥￥": 2, "PRICE_LEVEL_VERY_EXPENSIVE": 4, "Mid-range": 2, "ask": None},
        {"$1–10": 1, "€10 - €20": 2, "£30-50": 3, "$100+": 4},
        {"1": 1, "4": 4, "0": None},
        {"350": 1, "600": 2, "₹900": 3, "1,600": 4},
    ],
)
def test_prices_become_levels(cases):
    assert parsed(parse_prices, cases) == cases


def test_counts_and_positions():
    cases = {"3": 3, "1,204": 1204, "1 204": 1204, "2 helpful votes": 2, "12.0": 12, "many": None}
    assert parsed(parse_counts, cases) == cases
    positions = parse_positions(column(["51.5, -0.12", "-0.12|51.5", "(-112.2, 33.6)"]))
    assert positions.to_numpy().tolist() == [[51.5, -0.12], [51.5, -0.12], [33.6, -112.2]]


def test_other_columns_get_types_but_codes_stay_as_written():
    assert listed(typed(column(["2", "N/A", "14"]))) == [2, None, 14]
    assert listed(typed(column(["TRUE", None, "false"]))) == [True, None, False]
    assert listed(typed(column(["007", "12"]))) == ["007", "12"]
    assert listed(typed(column(["182642186496824346827"]))) == ["182642186496824346827"]


def test_texts_lose_only_what_was_added_to_them():
    cases = {
        "(Translated by Google) Good soup\n\n(Original)\nBuena sopa": "Good soup",
        "Buena sopa\n\n(Translated by Google)\nGood soup": "Good soup",
        "(Übersetzt von Google) Gute Suppe\n\n(Original)\nGood soup": "Good soup",
        "Fish &amp; chips<br>were <b>hot</b>\\nand crisp": "Fish & chips\nwere hot\nand crisp",
        "Cafe\u0301\xa0noir\x00": "Café noir",
        "We waited and... More": "We waited and…",
        "<3 this place, 5 > 4 & R&D": "<3 this place, 5 > 4 & R&D",
        "N/A": None,
        "No comment": None,
    }
    assert parsed(clean_texts, cases) == cases


def test_placeholders_are_nobody():
    cases = {"Anonymous": None, "N/A": None, "A Google user": None, "匿名用户": None}
    cases |= {"007": "007", "12.0": "12", "Nan": "Nan", "Na": "Na", "j***q": "j***q", "Ada  Quill": "Ada Quill"}
    assert parsed(clean_reviewers, cases) == cases


def test_short_english_is_not_taken_for_another_language():
    english = [
        "Yum",
        "Great tacos",
        "Delicious!",
        "Best burgers ever",
        "ok",
        "Pad thai",
        "Great ambiance",
        "👍",
        "5/5",
    ]
    cases = dict.fromkeys(english, "en") | {
        "Muy buena comida": "es",
        "Sehr lecker": "de",
        "Le service était lent mais les desserts valent le détour": "fr",
        "Очень вкусно": "ru",
        "とても美味しいです": "ja",
        "好吃": "zh",
        "服務很好 very good": "zh",
        None: None,
    }
    assert parsed(detect_languages, cases) == cases


def test_a_short_text_takes_the_language_of_its_file_unless_it_is_clearly_another():
    file = ["Tempatnya nyaman dan pelayanan sangat ramah, harga juga terjangkau untuk mahasiswa"] * 8
    short = {"Mantab poll": "id", "wenak pol": "id", "ok": "id", "Great food": "en", "Sehr lecker": "de"}
    assert list(detect_languages(column([*file, *short])))[7:] == ["id", *short.values()]
    assert list(detect_languages(column(["커피가 맛있어요", "ㅎㅎ", "분위기 good", "good"]))) == [
        "ko",
        "ko",
        "ko",
        "en",
    ]


def test_a_review_with_only_a_headline_has_a_language(tmp_path):
    (tmp_path / "r.csv").write_text(
        "rating,title,text\n5,Top,Le service était très rapide\n1,Décevant,\n4,,\n", "utf-8"
    )
    assert engine.read_reviews(tmp_path / "r.csv").reviews["language"].fillna("").tolist() == ["fr", "fr", ""]


def test_emoji_go_with_the_language_of_the_file():
    assert list(detect_languages(column(["好吃", "味道不错", "👍"]))) == ["zh", "zh", "zh"]
