"""Containers, formats, untidy files and limits."""

import csv
import gzip
import io
import json
import zipfile

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import UserError
from engine.ingest import limits
from engine.ingest.files.load import load_tables
from engine.ingest.files.table import File
from engine.ingest.read import read_reviews

ROWS = [
    ["guest", "rating", "comment"],
    ["Zoë", "5", "Crème brûlée, café and a très good quiche"],
    ["007", "2", 'The "fresh" bread was not.\nNor was the butter.'],
]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
FRAME = pd.DataFrame(RECORDS)


def as_csv(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(sheets, merge=None):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if merge:
                sheet.merge_range(merge, "")
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return data.getvalue()


def open_document(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    cells = ("".join(cell.format(value.replace("\n", "</text:p><text:p>")) for value in row) for row in rows)
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells)
    content = f'<office:document-content><table:table table:name="One">{table}</table:table></office:document-content>'
    parts = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<manifest/>"}
    return zipped(parts | {"content.xml": content})


def cells_of(content, name="reviews.csv"):
    (table,) = load_tables(File(name, content if isinstance(content, bytes) else content.encode(), None))
    return [list(table.cells), *table.cells.fillna("").to_numpy().tolist()]


SAME_TABLE = {
    "semicolons": as_csv(delimiter=";"),
    "tabs": as_csv(delimiter="\t"),
    "pipes": as_csv(delimiter="|"),
    "old Mac": as_csv(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "byte-order mark": as_csv().encode("utf-8-sig"),
    "UTF-16": as_csv(delimiter="\t").encode("utf-16"),
    "Windows": as_csv().encode("cp1252"),
    "titles": "Guest feedback\n\nExported,2024-05-01\n" + as_csv() + ",,\n\n",
    "Excel's hint": "sep=;\n" + as_csv(delimiter=";"),
    "spaces": as_csv(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "backslashes": as_csv(doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
    "workbook": workbook({"One": [["Feedback"], [], *ROWS]}),
    "OpenDocument": open_document(ROWS),
    "Parquet": FRAME.to_parquet(),
    "array": json.dumps(RECORDS),
    "lines": "\n".join(map(json.dumps, RECORDS)),
    "wrapped": json.dumps({"data": {"items": RECORDS}}),
    "pandas' columns": FRAME.to_json(),
    "pandas' split": FRAME.to_json(orient="split"),
    "rows": json.dumps(ROWS),
    "lists": json.dumps(FRAME.to_dict("list")),
}


@pytest.mark.parametrize("saved_as", SAME_TABLE)
def test_every_format_gives_the_same_cells(saved_as):
    assert cells_of(SAME_TABLE[saved_as]) == ROWS


CELL = st.text("ab ,;\t\"'\n|é好", max_size=8).map(str.strip)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.tuples(CELL, CELL), min_size=1, max_size=5), st.sampled_from(",;\t"), st.booleans())
def test_any_valid_csv_comes_back_cell_for_cell(pairs, delimiter, ragged):
    rows = [ROWS[0], *([guest, "4", comment] for guest, comment in pairs)]
    text = as_csv(rows, delimiter=delimiter) + " \n" * ragged
    assert cells_of(text.encode("utf-8-sig")) == rows


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["reviews", "text", "name", "value", "data", "columns", "0", ""]), inner, max_size=3
        )
    ),
    max_leaves=10,
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(JSON)
def test_any_json_gives_tables_of_strings(document):
    for table in load_tables(File("reviews.json", json.dumps(document).encode(), None)):
        assert all(dtype == "str" for dtype in table.cells.dtypes)


def test_a_stray_quote_swallows_no_other_row():
    text = 'rating\tcomment\n5\t"Best pie in town\n4\tA 12" pizza\n1\t"Fresh" it was not\n'
    assert [row[1] for row in cells_of(text)[1:]] == ['"Best pie in town', 'A 12" pizza', '"Fresh" it was not']


def test_unquoted_commas_are_rejoined_in_a_last_comment_and_set_aside_elsewhere(read):
    assert cells_of("rating,comment\n5,Good, but slow\n4,Fine\n")[1] == ["5", "Good, but slow"]
    dataset = read("comment,rating\nFine,4\nGood, but slow,5\nNice,3\n")
    assert dataset.set_aside[["line", "reason"]].to_numpy().tolist() == [[3, "More cells than the header has columns"]]


def test_plain_text_is_a_review_a_line(read):
    lines = ["Good soup, slow service.", "Loved the pie, hated the queue.", "Fine, I suppose."]
    assert list(read("\n\n".join(lines), "notes.txt").reviews["text"]) == lines


def test_parquet_ids_that_became_floats_keep_their_digits(read):
    frame = pd.DataFrame({"user_id": [182642186496824.0, None], "stars": [4.5, 3], "photo": [b"\xff\xd8", b""]})
    assert read(frame.to_parquet()).reviews["user_id"][0] == "182642186496824"


def test_a_broken_json_line_is_set_aside(read):
    dataset = read('{"stars": 5, "text": "Cut in half \\ud83d"}\n{"stars": 4, "te\n{"stars": 3}', "reviews.jsonl")
    assert list(dataset.reviews["rating"]) == [5, 3]
    assert dataset.reviews["text"][0] == "Cut in half"
    assert dataset.set_aside[["line", "reason"]].to_numpy().tolist() == [[2, "Not valid JSON"]]


def test_json_keeps_long_ids_and_spreads_lists_of_sub_ratings(read):
    record = '{"userId": 182642186496824346827, "rating": 4, "subratings": [{"name": "Food", "value": 5}]}'
    review = read(f"[{record}]", "reviews.json").reviews.iloc[0]
    assert (review["user_id"], review["rating"], review["rating_food"]) == ("182642186496824346827", 4, 5)


def test_archives_within_archives_and_what_else_they_hold(read):
    members = {"a/reviews.csv.gz": gzip.compress(as_csv().encode()), "a/menu.pdf": "%PDF", "__MACOSX/._x.csv": "x"}
    dataset = read(zipped({"inner.zip": zipped(members)}), "export.zip")
    assert list(dataset.reviews["user_id"]) == ["Zoë", "007"]
    assert dataset.report.layouts[0].files == ["export.zip/inner.zip/a/reviews.csv"]
    assert dataset.report.notes == ["Not read, as empty or no table: a/menu.pdf."]


def test_a_sheet_of_notes_is_not_read_and_merged_cells_fill_their_rows(read):
    rows = [["Restaurant", "Stars"], ["Luna", 5], [None, 4], ["Heron", 3]]
    notes = [
        ["Ask the manager before you share this file."],
        [None],
        [None],
        ["It is updated on Mondays, more or less."],
    ]
    dataset = read(workbook({"Notes": notes, "Data": rows}, merge="A2:A3"), "book.xlsx")
    assert list(dataset.reviews["venue_id"]) == ["Luna", "Luna", "Heron"]
    assert "book.xlsx/Notes" in dataset.report.notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no rows"),
        ("rating,text\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table of reviews"),
        ("<!DOCTYPE html><html>Access denied</html>", "not a table of reviews"),
        ('[\n{"rating": 5},\n{"rating": 4\n]', "not valid JSON.*line 4"),
        (zipped({"reviews.csv": as_csv()})[:60], "damaged"),
        (gzip.compress(as_csv().encode())[:40], "damaged"),
        (FRAME.to_parquet()[:-20], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        ("invoice,amount\nA1,250\nA2,975\n", "looks like a rating.*invoice, amount"),
        ("name,cuisine,rating\nLuna,Mexican,4.5\nHeron,British,4.1\n", "list of restaurants"),
        ("[" * 100_000, "levels deep"),
        ('{"a":' * 40 + "1" + "}" * 40, "levels deep"),
        (",".join(f"c{n}" for n in range(3000)) + "\n" + "1," * 2999 + "1", "3,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_bad_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(UserError, match=cause):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UserError, match=r"nowhere\.csv cannot be opened"):
        read_reviews(tmp_path / "nowhere.csv")


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"reviews.csv": data})])
def test_an_archive_that_swells_is_refused(read, monkeypatch, pack):
    monkeypatch.setattr(limits, "SMALL_BYTES", 1_000)
    with pytest.raises(UserError, match="200 times"):
        read(pack(b"5" * 2_000_000))


def test_the_limits_on_size_and_depth(read, monkeypatch):
    packed = as_csv().encode()
    for _ in range(limits.ARCHIVE_DEPTH + 1):
        packed = gzip.compress(packed)
    with pytest.raises(UserError, match="3 deep"):
        read(packed)
    assert (
        read(f"rating,text\n5,{'yum ' * 20_000}\n4,Fine\n").set_aside["reason"][0]
        == "Text longer than 50,000 characters"
    )
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    with pytest.raises(UserError, match="larger than"):
        read(as_csv())
