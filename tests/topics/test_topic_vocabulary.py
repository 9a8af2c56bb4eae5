import json
from collections import Counter
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.text.cleaning import clean, is_chinese, is_content
from engine.text.tokens import tokenize
from engine.topics.labels import joined
from engine.topics.naming import name_topics
from engine.topics.subjects import all_cues, subjects
from engine.topics.vocabulary import Vocabulary

KNOWN = {"good": 90, "god": 4, "so": 90, "great": 50, "service": 50, "over": 50, "look": 50, "overlook": 5}
PIECES = [
    "not",
    "never",
    "no",
    "very",
    "fresh",
    "happy",
    "hour",
    "isn't",
    "'s",
    "www.a.b",
    "不",
    "新鲜",
    ".",
    "\n",
    "😀",
]
TEXTS = st.lists(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=10).map(" ".join), max_size=4)


def learned(texts, **options):
    return Vocabulary.learn(tokenize(texts * 3), **options)[0]


def terms_in(vocabulary, text):
    counts = vocabulary.count(tokenize([text]))
    return {vocabulary.terms[term]: int(n) for term, n in zip(counts.indices, counts.data, strict=True)}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("We didn't, won't and CAN’T", "we did not , will not and can not"),
        ("the chef's wasnt", "the chef was not"),
        ("sooooo gooood", "so good"),
        ("greatservice overlook", "great service overlook"),
        ("see https://example.com/menu?x=1 or write to me@example.org soon", "see or write to soon"),
    ],
)
def test_cleaning_respells(text, words):
    tokens = clean(tokenize([text]), KNOWN)
    assert " ".join(tokens.words(0, len(tokens))) == words


def test_only_content_words_count():
    words = ["table", "the", "ox", "45", "7pm", "!", "😀", "环境", "的", "我们", "café"]
    assert list(filter(is_content, words)) == ["table", "环境", "café"]


def test_negations_phrases_and_plurals():
    text = "Happy hour was not very fresh. No napkins, one table, two tables, all tables. Not at all. Dirty."
    expected = {"happy hour": 1, "not fresh": 1, "no napkins": 1, "tables": 3, "dirty": 1}
    assert terms_in(learned([text]), text) == expected


def test_a_rare_negation_never_counts_as_its_opposite():
    assert terms_in(learned(["fresh and clean"]), "It wasn't fresh, but clean") == {"clean": 1}


def test_chinese_negation():
    assert terms_in(learned(["菜品不太新鲜，有点贵"]), "菜品不新鲜，贵") == {"菜品": 1, "不新鲜": 1, "贵": 1}


def test_common_phrases_are_learned():
    vocabulary = learned([f"the fairy lights and {word}" for word in ("tables", "chairs", "walls", "mirrors", "doors")])
    assert "fairy lights" in vocabulary.terms
    assert "fairy" not in vocabulary.terms


def test_names_dishes_and_unwanted_words_are_left_out():
    texts = ["Our host Priya brought pastrami for lunch, at Langley in Soho. Tables were sticky.", "at langley"]
    options = {"names": ["The Langley"], "dishes": {"pastrami", "lunch"}, "unwanted": {"sticky"}}
    assert set(learned(texts, **options).terms) == {"host", "brought", "lunch", "tables"}
    assert {"priya", "soho", "langley", "pastrami"} < set(learned(texts, keep_names=True).terms)


def test_a_word_of_one_venue_is_left_out_unless_it_is_about_the_experience():
    venues = np.arange(200) % 10
    texts = ["napkins, zorbit, parking" if venue == 0 else "napkins" for venue in venues]
    assert set(Vocabulary.learn(tokenize(texts), venues=venues)[0].terms) == {"napkins", "parking"}


@settings(deadline=None, max_examples=60, derandomize=True)
@given(TEXTS)
def test_any_text_is_counted_and_located_regardless_of_its_neighbours(texts):
    vocabulary = learned(["not fresh, fresh, happy hour, 不新鲜", *texts])
    counts, uses = vocabulary.count(tokenize(texts)).toarray(), vocabulary.locate(tokenize(texts))
    for index, text in enumerate(texts):
        own = uses[uses["text_index"] == index]
        assert counts[index].tolist() == vocabulary.count(tokenize([text])).toarray()[0].tolist()
        assert Counter(own["term"]) == {term: n for term, n in enumerate(counts[index]) if n}
        assert ((own["start"] >= 0) & (own["start"] < own["stop"]) & (own["stop"] <= len(text))).all()


def test_every_english_cue_can_be_read_from_its_own_spelling():
    cues = sorted(cue for cue in all_cues() if not is_chinese(cue))
    assert set(cues) - set(learned(cues).spellings) == set()


def test_subjects_join_subjects_that_stand_alone():
    alone = {subject.name for subject in subjects() if not subject.joins}
    assert {subject.joins for subject in subjects() if subject.joins} <= alone


def named(*topics, gap):
    vocabulary = learned([", ".join(topics)])
    table = np.array([vocabulary.count(tokenize([topic])).toarray()[0] + 1e-6 for topic in topics])
    return name_topics(table / table.sum(axis=1, keepdims=True), vocabulary, np.full(len(topics), gap))


def test_names_follow_the_words_and_the_stars():
    topics = ("price, reasonable, cheap", "loud, noisy, parking, valet", "oven, oven, oven, tray, tray, whisk")
    assert named(*topics, gap=0.3) == ["Good value", "Noise and parking", "“oven, tray, whisk”"]
    assert named(*topics, gap=-1)[0] == "Prices"
    assert named(*topics, gap=np.nan)[0] == "Good value"


FRENCH = ["Le serveur était désagréable, pas très propre.", "L'anniversaire, les prix et le parking des serveurs."]


def test_another_language_has_its_own_stop_words_negations_and_english_cues():
    points = pd.DataFrame({"text_index": [0, 2, 4], "cue_start": FRENCH[0].index("désagréable"), "point": "rude"})
    vocabulary = learned(FRENCH, language="fr", points=points)
    assert set(vocabulary.terms) == {"serveur", "désagréable", "pas propre", "anniversaire", "prix", "parking"}
    assert {vocabulary.terms[term] for term in vocabulary.indices(["rude", "parking"])} == {"désagréable", "parking"}


def test_a_topic_without_a_subject_is_named_by_the_glosses_of_its_words():
    vocabulary = Vocabulary(["ambil", "duduk", "tangga"], {}, [], {}, "id", {"fetch": [0], "ladder": [2]})
    assert name_topics(np.array([[0.5, 0.3, 0.2]]), vocabulary, np.zeros(1)) == ["“fetch, ladder”"]


def test_mixed_languages_are_counted_in_the_same_terms():
    english = "The price, the parking and the napkins."
    shared = Vocabulary.shared_by([learned([english]), learned(FRENCH, language="fr")])
    stored = Vocabulary.from_dict(json.loads(json.dumps(asdict(shared))))
    assert shared.terms == ["price", "parking"]
    assert stored.count(tokenize([FRENCH[1], english]), ["fr", "en"]).toarray().tolist() == [[1, 1], [1, 1]]


def test_identical_topics_still_get_distinct_names():
    assert len(set(named(*["loud, noisy, hear"] * 4, gap=0))) == 4


def test_joined_names_keep_their_own_capitals():
    assert joined(["Noise", "Long waits", "BBQ night"]) == "Noise, long waits and BBQ night"
