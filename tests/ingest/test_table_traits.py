"""Tables that are no reviews, rows that are no duplicates, and files that were saved twice."""

import csv
import io
import json

import pytest
import xlsxwriter

from engine.errors import UserError
from engine.ingest.questions import Question
from engine.ingest.read import read_reviews
from tests.ingest.test_files import ROWS, as_csv, cells_of, workbook, zipped

TEXTS = [f"Visit number {n} was much like the one before it, only later" for n in range(6)]
REVIEWS = [["Restaurant", "Date", "Stars", "Review"]]
REVIEWS += [[["Luna", "Heron"][n % 2], f"2024-03-1{n}", 1 + n % 5, text] for n, text in enumerate(TEXTS)]


@pytest.mark.parametrize(
    "content",
    [
        "name,rating,review_count,categories,top_review\nLuna,4.5,120,Thai,Lovely soup and kind staff\n"
        "Heron,4,37,Pub,The pies are worth the wait\n",
        "Restaurant,Score,Reviews,Comment\nLuna Grill,4.3,(1204),Lovely soup and kind staff\n"
        "Heron Cafe,3.9,(88),The pies are worth the wait\n",
        "name,rate,votes,cuisines,reviews_list\n" + "Luna,4.1/5,775,Thai,\"[('Rated 4.0', 'Lovely soup')]\"\n" * 2,
        "title,totalScore,reviewsCount,street\nLuna Grill,4.3,812,1 Elm St\nHeron Cafe,3.8,97,9 Quay Rd\n",
    ],
)
def test_a_list_of_restaurants_is_refused(read, content):
    with pytest.raises(UserError, match="list of restaurants"):
        read(content)


def test_a_critics_notes_on_one_restaurant_each_are_reviews(read):
    rows = f"Luna Grill,Thai,4,{TEXTS[0]}\nHeron Cafe,Pub,2,{TEXTS[1]}\n"
    assert len(read("restaurant,cuisine,stars,review\n" + rows).reviews) == 2


@pytest.mark.parametrize(
    "sheet",
    [
        [["Stars", "Count"], [5, 12], [4, 7], [2, 3]],
        [["Month", "Average rating", "Number of reviews"], ["2024-01", 4, 12], ["2024-02", 4.5, 9]],
        [["Row Labels", "Average of Stars"], ["Luna", 4], ["Heron", 5], ["Grand Total", 4.5]],
        [["Restaurant", "Rating", "Reviews"], ["Luna", 4, 31], ["Heron", 5, 12]],
        [["with_rating", "mean_rating", "reviewers"], [6, 2.7, 4]],
        [["Highlight", "Comment"], ["Best", TEXTS[4]], ["Worst", TEXTS[0]]],
    ],
)
def test_a_summary_sheet_adds_no_reviews(read, sheet):
    dataset = read(workbook({"Summary": sheet, "All": REVIEWS}), "book.xlsx")
    assert (list(dataset.reviews["text"]), dataset.report.rows) == (TEXTS, 6)


def test_of_yelps_files_only_the_reviews_are_reviews(save, tmp_path):
    def lines(name, /, **fields):
        rows = [{key: value.format(n=n, m=n % 2) for key, value in fields.items()} for n in range(1, 5)]
        return save(f"yelp/yelp_academic_dataset_{name}.json", "\n".join(map(json.dumps, rows)))

    who = {"user_id": "u{n}", "business_id": "b{m}", "date": "2019-03-1{n} 12:00:00"}
    lines("review", **who, stars="{n}", text="A long dinner of {n} courses")
    tips = lines("tip", **who, text="Ask for table {n} by the window", compliment_count="0")
    lines("user", user_id="u{n}", name="Ada", review_count="{n}", average_stars="4.{n}", fans="{n}")
    lines("photos", photo_id="p{n}", business_id="b{m}", caption="The soup of day {n}", label="food")
    assert list(read_reviews(tmp_path / "yelp").reviews["rating"]) == [1, 2, 3, 4]
    with pytest.raises(UserError, match=r"tip\.json holds tips.*not reviews"):
        read_reviews(tips)
    assert len(read_reviews(tips, columns={"text": "text"}).reviews) == 4


@pytest.mark.parametrize(
    ("content", "kept"),
    [
        ("stars,text\n5,Great!\n5,Great!\n5,Great!\n", 3),
        ("date,stars,text\n2024-03-01,5,Very good food\n2024-03-01,5,Very good food\n", 2),
        ("guest,stars,text\nAnonymous,5,好吃\nAnonymous,5,好吃\n", 2),
        ("guest,stars,text,date\nAda,5,Thanks,2024-03-01\nAda,5,Thanks,Easter\nAda,5,Thanks,Xmas\nBo,1,,2024-03-02", 4),
        ("guest,stars,text,order\nAda,5,Thanks,A-17\nAda,5,Thanks,B-52\n", 2),
        ("guest,stars,text\nAda,5,Thanks\nAda,5,Thanks\n", 1),
        (f"stars,text\n5,{TEXTS[0]}\n5,{TEXTS[0]}\n", 1),
        ("stars,text\n" + f"5,Great!\n4,{TEXTS[0]}\n3,Fine\n" * 2, 3),
    ],
)
def test_a_few_words_are_a_duplicate_only_with_other_evidence(read, content, kept):
    assert len(read(content).reviews) == kept


def test_a_few_words_in_two_files_are_one_review_only_if_the_files_overlap(save):
    def file(name, *rows):
        return save(name, "date,stars,text\n" + "".join(f"2024-03-0{day},5,{text}\n" for day, text in rows))

    first = file("a.csv", (1, "Nice"), (2, "Great!"), (3, "Yum"))
    assert len(read_reviews([first, file("b.csv", (1, "Good"), (2, "Great!"), (3, "Fine"))]).reviews) == 6
    assert len(read_reviews([first, file("c.csv", (2, "Great!"), (3, "Yum"), (4, "Fine"))]).reviews) == 4


RECORDS = [{"stars": 1 + n % 5, "text": text} for n, text in enumerate(TEXTS)]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS[:4]) + json.dumps(RECORDS[2:]),
        json.dumps(RECORDS[:3], indent=2) + "\n[]\n\ufeff" + json.dumps(RECORDS[3:], indent=2),
        "".join(json.dumps(record, indent=2) for record in RECORDS),
        ",\n".join(json.dumps({"page": n, "reviews": RECORDS[n : n + 3]}, indent=1) for n in (0, 3)),
    ],
    ids=["arrays", "indented", "records", "pages"],
)
def test_json_appended_to_json(read, content):
    assert list(read(content, "reviews.json").reviews["text"]) == TEXTS


@pytest.mark.parametrize(("own", "excels", "padding"), [(",", ";", 3), (",", ";", 1), (";", ",", 4)])
def test_a_csv_saved_again_by_an_excel_with_another_separator(own, excels, padding):
    rows = [*ROWS, ["Cy", "4", "Hot" + f"{excels} crisp" * (padding > 1)]]
    cells = [line.split(excels) for line in as_csv(rows, delimiter=own).splitlines()]
    saved = io.StringIO()
    csv.writer(saved, delimiter=excels).writerows(row + [""] * (padding - len(row)) for row in cells)
    assert cells_of(saved.getvalue()) == rows


@pytest.mark.parametrize("part", ["word/document.xml", "ppt/presentation.xml"])
def test_a_document_is_refused_by_name(read, part):
    with pytest.raises(UserError, match=r"feedback\.docx is a document"):
        read(zipped({"[Content_Types].xml": "<Types/>", part: "<w/>"}), "feedback.docx")


def with_a_stray_cell(column):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(REVIEWS):
            sheet.write_row(number + 1, 1, row)
        sheet.write(1_000_000, column, "x")
    return data.getvalue()


def test_a_stray_cell_far_below_the_table(read):
    dataset = read(with_a_stray_cell(1), "book.xlsx")
    assert (list(dataset.origins["line"]), list(dataset.set_aside["line"])) == ([3, 4, 5, 6, 7, 8], [1_000_001])
    with pytest.raises(UserError, match=r"book\.xlsx reaches to AO1000001"):
        read(with_a_stray_cell(40), "book.xlsx")


def test_an_encoding_that_cannot_be_told_is_asked_for(read):
    texts = ["국물이 진하고 면이 쫄깃했어요", "한 시간 넘게 기다렸고 다 식어서 왔어요", "튀김이 바삭해서 또 시킬게요"]
    content = f"stars,text\n5,{texts[0]}\n1,{texts[1]}".encode()[:-1] + f"\n4,{texts[2]}\n".encode()
    with pytest.raises(Question, match="--encoding utf-8"):
        read(content)
    assert list(read(content, encoding="UTF8").reviews["text"]) == [texts[0], texts[1][:-1] + "\ufffd", texts[2]]


def test_the_encoding_is_reported_and_can_be_given(read):
    content = "stars,text\n5,Très bon café\n".encode("cp850")
    dataset = read(content, encoding="cp850")
    assert (dataset.reviews["text"][0], dataset.report.layouts[0].encodings) == (
        "Très bon café",
        {"reviews.csv": "cp850"},
    )
    for name in ("klingon", "base64"):
        with pytest.raises(UserError, match=f'encoding: "{name}" is not known'):
            read(content, encoding=name)


def test_one_accent_in_a_windows_file_is_read_or_asked_about(read):
    assert read("guest,stars\nZoë,5\n".encode("cp1252")).reviews["user_id"][0] == "Zoë"
    with pytest.raises(Question, match="--encoding cp1252"):
        read(("user,item,r\n" + "1,2,5\n" * 5000 + "José,2,4\n").encode("cp1252"))
