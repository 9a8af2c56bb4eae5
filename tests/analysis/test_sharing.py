"""What a viewer's queries can reach."""

import random
import shutil

import pandas as pd
import pytest
from typer.testing import CliRunner

import engine
from dashboard.cli import app
from engine.analysis import additions, archive
from engine.analysis.folder import save_dataset
from engine.analysis.sharing.choices import FILE_NAME, Sharing, Shown, change_sharing, read_sharing
from engine.analysis.sharing.redaction import named
from engine.analysis.sharing.viewing import HIDDEN_REPLY, UNREAD, ViewedAnalysis
from engine.analysis.tables import WITH_ALL_COLUMNS
from engine.insights.explanations.evidence import find_guest
from engine.insights.reviews.search import Search, column_values, count_found, filter_columns, quoted
from engine.mask import Mask
from engine.personality.pseudonyms import pseudonym

REVIEWS = pd.DataFrame(
    [
        (
            "Odile Quarrington",
            "Our waitress Maria was wonderful and very friendly.",
            "Thank you, odile!",
            "odile@q.example",
        ),
        ("Zebedee Voss", "The soup was cold. Write to me at zv@v.example. Zebedee", None, "zv@v.example"),
        ("Ingeborg Tull", "Thanks to our server Maria for the great service.", "Dear Inge, thanks. Maria", None),
        ("Perpetua Nash", None, None, "pn@n.example"),
    ],
    columns=["reviewer", "text", "reply", "e-mail"],
).assign(restaurant="Juniper", rating=[5, 2, 4, None], **{'table "no."': ["T1", "T2", "T1", "T3"]})
PRIVATE = ("odile", "quarrington", "zebedee", "voss", "inge", "perpetua", ".example", "maria")


@pytest.fixture(scope="module")
def analysis(tmp_path_factory, quick):
    folder = tmp_path_factory.mktemp("shared")
    REVIEWS.to_csv(folder / "reviews.csv", index=False)
    return engine.analyze(engine.read_reviews([folder / "reviews.csv"]), folder / "analysis", settings=quick)


def all_of(source):
    names = {*source.table_names, *WITH_ALL_COLUMNS.values(), "kept"}
    return " ".join(source.query(f"FROM {name}").to_csv() for name in names).lower()


def test_no_table_holds_a_name_or_an_unshared_column(analysis):
    viewed = ViewedAnalysis(analysis.root, shown=Shown())
    whole, seen = all_of(analysis), all_of(viewed)
    assert [word for word in PRIVATE if word not in whole or word in seen] == []
    assert viewed.table("reviews")["user_id"].nunique() == 3
    assert quoted(viewed, [0, 1])[["text", "reply"]].fillna("").to_numpy().tolist() == [
        ["Our waitress ••••• was wonderful and very friendly.", HIDDEN_REPLY],
        ["The soup was cold. Write to me at ••••••••••••. •••••••", ""],
    ]
    assert viewed.mask.phrases(["maria, soup"]) == ["(name 1), soup"]
    for ask in (lambda: viewed.table("set_aside"), lambda: viewed.report, lambda: column_values(viewed, "e-mail")):
        with pytest.raises(engine.UserError):
            ask()


def test_a_viewer_waits_until_staff_have_been_looked_for(town, tmp_path):
    save_dataset(town, tmp_path / "new")
    with pytest.raises(engine.UserError, match="read for names"):
        quoted(ViewedAnalysis(tmp_path / "new", shown=Shown()), [0])


def test_an_added_review_is_withheld_until_staff_have_been_looked_for_in_it(analysis, tmp_path):
    folder = shutil.copytree(analysis.root, tmp_path / "copy")
    more = REVIEWS[:2].assign(reviewer=[REVIEWS["reviewer"][0], "Ulla Brandt"])
    more["text"] = [f"{REVIEWS['text'][0]} So was our waiter Pedro.", "Our waiter Pedro was very friendly."]
    more.to_csv(tmp_path / "more.csv", index=False)
    additions.add(engine.read_reviews([tmp_path / "more.csv"]), folder)
    viewed = ViewedAnalysis(folder, shown=Shown())
    assert (quoted(viewed, [0, 1, 3])["text"] == UNREAD).tolist() == [True, False, True]
    engine.update(folder)
    assert quoted(viewed, [3])["text"][0] == "Our waiter ••••• was very friendly."


def test_a_name_finds_nobody(analysis):
    viewed, name = ViewedAnalysis(analysis.root, shown=Shown()), "Zebedee Voss"
    for typed in (name, pseudonym(name)):
        assert (find_guest(analysis, typed), find_guest(viewed, typed)) == (name, None)
    assert find_guest(viewed, pseudonym(viewed.mask.guest_id(name)))
    assert [count_found(source, Search(words="zebedee"))[0] for source in (analysis, viewed)] == [1, 0]


def test_what_is_shared_is_shown_and_still_names_no_author(analysis):
    viewed = ViewedAnalysis(analysis.root, shown=Shown(columns=('table "no."',), staff_names=True, replies=True))
    assert filter_columns(viewed) == ['table "no."', "source", "language"]
    assert column_values(viewed, 'table "no."') == ["T1", "T2"]
    assert set(viewed.table("staff_mentions")["name"]) == {"Maria"}
    assert quoted(viewed, [0])[["text", "reply"]].iloc[0].tolist() == [REVIEWS["text"][0], "Thank you, •••••!"]


@pytest.mark.parametrize(
    ("author", "text", "found"),
    [
        ("Will O'Hara", "I will be back. Will", ["Will"]),
        ("ana_p 77", "A banana for ANA", ["ANA"]),
        ("x4We9_it2Oslo", "We loved It. Oslo", ["Oslo"]),
        ("王小明", "谢谢王小明的好评", ["王小明"]),
        ("Zoé", "Merci zoé, zoétrope", ["zoé"]),
    ],
)
def test_an_author_is_found_as_people_write_them(author, text, found):
    assert [text[start:stop] for start, stop in sorted({*named(text, author, (), {"will"})})] == found


def test_ids_are_masked_alike_in_sql_and_in_python(analysis):
    draw, mask = random.Random(0), Mask("0a1b")
    ids = ["".join(draw.choices("ab'\"\\é王😀 ", k=draw.randint(1, 9))) for _ in range(100)]
    found = analysis.query(f"SELECT {mask.id_sql('id')} AS id FROM (SELECT unnest($ids) AS id)", ids=ids)
    assert found["id"].tolist() == [mask.guest_id(each) for each in ids]


def test_the_command_shares_and_a_pack_does_not(analysis, tmp_path):
    archive.pack(analysis.root, tmp_path / "one.aftertaste")
    folder = archive.unpack(tmp_path / "one.aftertaste")

    def share(*options):
        return CliRunner().invoke(app, ["share", str(folder), *options], catch_exceptions=False).output

    assert "Columns hidden: e-mail" in share()
    assert read_sharing(folder) == Sharing()
    share("--with", " Kim@Example.com", "--with", "lee@example.com", "--show", "e-mail", "--replies")
    share("--without", "LEE@example.com", "--staff-names")
    shared = Sharing(viewers=("kim@example.com",), columns=("e-mail",), staff_names=True, replies=True)
    for wrong in (("--with", "a@b.example,c@d.example"), ("--without", "kin@example.com"), ("--hide", "email")):
        with pytest.raises(engine.UserError):
            share(*wrong)
    assert read_sharing(folder) == shared

    archive.pack(folder, tmp_path / "two.aftertaste")
    assert read_sharing(archive.unpack(tmp_path / "two.aftertaste")) == Sharing()
    (folder / FILE_NAME).write_text("{")
    assert change_sharing(folder) == Sharing(viewers=())
