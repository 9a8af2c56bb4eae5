"""What sites and scripts add to a review's text, or do to it."""

import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.ingest.values.detail_blocks import split_details
from engine.ingest.values.texts import read_texts
from tests.ingest.test_files import workbook


def texts_of(cells):
    return read_texts(pd.Series(list(cells), dtype="str"))


def test_googles_form_fills_the_sub_ratings():
    forms = [
        "\nFood: 5\nService: 4\nAtmosphere: 3",
        "\n\nFood: 5/5  |  Service: 4/5  |  Atmosphere: 3/5",
        "Food: 5Service: 4Atmosphere: 3",
        " Food: 5 Service: 4 Atmosphere: 3 … More",
        " … More\nService\nDine in\nMeal type\nLunch\nFood: 5\nService: 4\nAtmosphere: 3\nRecommended dishes\nPho, Tea",
        "\nFood: 5\nService: 4\nAtmosphere: 3\nNoise level\nQuiet, easy to talk\nWait time\nNo wait",
        "\nTipo de comida\nCena\nPrecio por persona\n20-30 €\nComida: 5\nServicio: 4\nAmbiente: 3",
        "\nLayanan\nMakan di tempat\nHarga per orang\nRp 25–50 rb\nMakanan: 5\nLayanan: 4\nSuasana: 3",
        "\nCuisine\xa0: 5\nService\xa0: 4\nAmbiance\xa0: 3",
        "\n食事: 5\nサービス: 4\n雰囲気: 3",
    ]
    read = texts_of("Good soup." + form for form in forms)
    assert list(read["text"].str.rstrip(" …")) == ["Good soup."] * len(forms)
    assert read[["rating_food", "rating_service", "rating_atmosphere"]].to_numpy().tolist() == [[5, 4, 3]] * len(forms)
    assert "Pho, Tea" in read["details"][4]
    assert texts_of(["Service:  Take out", "Meal type\nLunch"])["text"].isna().all()


def test_a_guests_own_words_stay():
    cells = [
        "Food: 5 Service: 2 because the waiter never came back",
        "Food: 9/10 Service: 10/10",
        "Food: great. Service: slow. Atmosphere: loud.",
        "Wait time: 45 minutes, which is absurd",
        "I would give the Service: 1",
        "I want more",
        "A fine view. Recommended dishes: the black cod",
        "Music: 5/5\nFood: 4/5\nService: 3/5",
        "We should all read more",
        "Portions could be bigger. More salt too",
        "Je n'y retournerai plus",
        "NÃO gostei, só à noite. Ёлка и ёжик. Größe: “naïve”",
    ]
    assert list(texts_of(cells)["text"]) == cells


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["Food:", "Service", "Meal type", "Parking", " ", "\n", "5", "/5", "Dine in", "ok."])))
def test_splitting_off_a_form_loses_no_word(pieces):
    text, block, scores = split_details("".join(pieces))
    assert "".join((text + (block or "")).split()) == "".join("".join(pieces).split())
    assert set(scores.values()) <= {5}


def test_a_buttons_label_is_removed_in_any_language():
    cases = {
        "Good soup. Read more": "Good soup.",
        "Good soup.More": "Good soup.",
        "Good soup\n\n+ Read more": "Good soup",
        "Good soup and... Read More": "Good soup and…",
        "Good soup\nShow less": "Good soup",
        "Sopa boa e...Mais": "Sopa boa e…",
        "Sopa boa! Leia mais": "Sopa boa!",
        "Ottima zuppa.\nLeggi di più": "Ottima zuppa.",
        "Lekkere soep … Meer": "Lekkere soep …",
        "Çorba güzeldi.Devamını oku": "Çorba güzeldi.",
        "Supnya enak … Lainnya": "Supnya enak …",
        "Вкусный суп… Ещё": "Вкусный суп…",
        "美味しかったですもっと見る": "美味しかったです",
        "맛있어요 더보기": "맛있어요",
    }
    assert dict(zip(cases, texts_of(cases)["text"], strict=True)) == cases


@pytest.mark.parametrize(
    ("original", "english"),
    [("text", "textTranslated"), ("Review", "Review (English)"), ("comentario", "review_en"), ("Yorum", "Translation")],
)
def test_an_english_translation_is_analysed_and_the_original_kept(read, original, english):
    rows = "The soup was cold and late,1,A sopa chegou fria e tarde\n,5,Lovely terrace and kind staff\n"
    reviews = read(f"{english},stars,{original}\n{rows}").reviews
    assert list(reviews["text"]) == ["The soup was cold and late", "Lovely terrace and kind staff"]
    assert list(reviews["Text before translation"].dropna()) == ["A sopa chegou fria e tarde"]


def test_a_translation_into_another_language_is_not_analysed(read):
    rows = "1,The soup was cold and late,Die Suppe war leider kalt und kam zu spät\n"
    assert read("stars,text,translated_text\n" + rows).reviews["text"][0] == "The soup was cold and late"


@pytest.mark.parametrize("wrong", ["cp1252", "latin-1"])
@pytest.mark.parametrize("form", ["csv", "json", "xlsx"])
def test_double_encoded_cells_and_headers(read, wrong, form):
    rows = [["Avaliação", "Usuário", "Comentário"], ["5", "João", "It’s a crème brûlée, voilà"]]
    rows = [[cell.encode().decode(wrong) for cell in row] for row in rows]
    content = {
        "csv": "\n".join("\t".join(row) for row in rows),
        "json": json.dumps([dict(zip(*rows, strict=True))]),
        "xlsx": workbook({"One": rows}),
    }
    review = read(content[form], f"reviews.{form}").reviews.iloc[0]
    assert list(review[["rating", "user_name", "text"]]) == [5, "João", "It’s a crème brûlée, voilà"]


@pytest.mark.parametrize(
    "texts",
    [
        ["Le velouté était parfait, très crémeux", "Une crème brûlée à refaire", "Déjeuner rapide, accueil agréable"],
        ["Die Klöße waren köstlich", "Schöne Terrasse, große Portionen", "Für Gäste mit Geduld, sehr gemütlich"],
        ["We’d go again — lovely 😍", "The purée wasn’t warm", "A “small” pudding in a quiet café"],
    ],
)
def test_one_cut_character_spoils_no_other_text(read, texts):
    content = f"stars;text\n5;{texts[0]}\n3;Cut at a café".encode()[:-1] + f"\n4;{texts[1]}\n2;{texts[2]}\n".encode()
    assert list(read(content).reviews["text"].drop(1)) == texts
