import duckdb
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import UserError
from engine.questions.syntax import parse
from engine.questions.whole_words import first_places, holding, may_hold, spans_in


class OneText:
    def __init__(self, text):
        self.text = text

    def may_hold(self, term):
        condition, parameters = may_hold([term])
        return len(self.query(f"FROM reviews WHERE {condition}", **parameters)) == 1

    def query(self, sql, **parameters):
        reviews = "WITH reviews AS (SELECT 0 AS row, $text AS text, NULL::VARCHAR AS headline) "
        return duckdb.execute(f"{reviews} FROM ({sql})", parameters | {"text": self.text}).df()


@pytest.mark.parametrize(
    ("term", "text", "found"),
    [
        ("rice", "The price of RICE, rice and ricecakes", ["RICE", "rice"]),
        ("creme brulee", "Une crème  brûlée.", ["crème  brûlée"]),
        ("Café", "cafe\u0301 or cafe, not cafés", ["cafe\u0301", "cafe"]),
        ("the", "théâtre", []),
        ("boeuf", "du bœuf", ["bœuf"]),
        ("smørrebrød", "SMØRREBRØD", ["SMØRREBRØD"]),
        ("oeuf", "Œuf", ["Œuf"]),
        ("iş yemeği", "İş yemeği", ["İş yemeği"]),
        ("семьёй", "С СЕМЬЁЙ", ["СЕМЬЁЙ"]),
        ("खाना", "अच्छा खाना", ["खाना"]),
        ("can", "WE CAN'T", []),
        ("soße", "Sosse", ["Sosse"]),
        ("didn't", "We didn’t", ["didn’t"]),
        ("eau", "l'eau, pas le gâteau", ["eau"]),
        ("can", "We can't", []),
        ("gluten free", "gluten-free", ["gluten-free"]),
        ("12.5%", "112.5% or 12x5% or 12.5%", ["12.5%"]),
        ("суп", "Супер! Суп.", ["Суп"]),
        ("wifi", "这里wifi很快", ["wifi"]),
        ("和服", "环境和服务都好", []),
        ("面", "里面很吵", []),
        ("辣", "一点都不辣", ["辣"]),
        ("牛肉", "牛肉面好吃", ["牛肉"]),
        ("パン", "パンケーキとパンが好き", ["パン"]),
        ("寿司", "回転寿司に行った", ["寿司"]),
        ("커피", "커피가 맛있어요", ["커피"]),
        ("빵", "빵빵한 에어컨과 빵이 좋아요", ["빵"]),
        ("차", "주차 불편", []),
    ],
)
def test_words_match_whole_in_python_and_in_sql(term, text, found):
    spans = spans_in(text, [term])
    assert [text[start:stop] for start, stop in spans] == found
    first = first_places(OneText(text), [term], pd.Series([0]))
    assert list(zip(first["start"], first["stop"], strict=True)) == spans[:1]
    assert OneText(text).may_hold(term) or not found


def test_quotes_or_and_minus():
    question = parse('cold soup? OR «à emporter» late -"to go" -rain - OR')
    assert question.alternatives == ((("cold", "soup"), ()), (("late",), ("à emporter",)))
    assert question.excluded == ("to go", "rain")
    assert parse('this or "that one').alternatives == ((("this", "or"), ("that one",)),)


@pytest.mark.parametrize("typed", ["x" * 4000, " OR ".join("abcdefghi")])
def test_too_long_a_question_is_refused(typed):
    with pytest.raises(UserError, match="at most"):
        parse(typed)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.text("aé'\" -\\([*$^|.~&#ß饭밥パ\n\x00", max_size=8))
def test_whatever_is_typed_finds_itself(typed):
    for alternative in parse(typed).alternatives:
        for term in (*alternative.words, *alternative.phrases):
            assert len(holding(OneText(f"one {term} two"), [term])) == 1
            assert OneText(f"one\x00 {term} two").may_hold(term)
            assert first_places(OneText(f"one {term} two"), [term], pd.Series([0]))["start"].tolist() == [4]
