"""Later exports: what is recognised, which version wins, what is questioned, and undoing."""

import tomllib
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import engine
from engine.analysis import additions, datasets, erasure
from engine.analysis.folder import save_dataset
from engine.ingest.history.doubts import Doubtful
from engine.insights.additions import latest_addition
from engine.insights.inbox.marks import handled
from engine.venue_groups import groups

CASES = tomllib.loads((Path(__file__).with_name("exports") / "cases.toml").read_text())
LONG = "We waited an hour for a table that we had booked weeks before"


def figures(analysis):
    return analysis.query("SELECT count(*) AS reviews, sum(rating) AS stars, count(reply) AS replies FROM reviews")


def counts(analysis):
    return [(each.new, each.updated, each.already_there) for each in analysis.additions]


def names(analysis):
    return sorted(analysis.table("venues")["name"])


@pytest.mark.parametrize("name", CASES)
def test_a_review_is_recognised_when_the_layout_changes(name, stored):
    first, later, *_ = CASES[name].values()
    analysis = stored(first, later)
    assert figures(analysis).iloc[0].to_dict().items() <= CASES[name].items()
    report = analysis.report
    assert report.rows == report.kept + report.duplicates + report.set_aside
    assert analysis.table("reviews")["user_id"].nunique() == report.kept


def test_the_newer_version_wins_the_older_is_kept_and_the_old_export_changes_nothing(stored, export):
    analysis = stored("week1_noid", "week2_edited_noid")
    assert counts(analysis) == [(12, 0, 0), (0, 4, 8)]
    assert analysis.versions([0])[["rating", "added"]].to_numpy().tolist() == [[1, 0], [4, 1]]
    assert analysis.updates(1)[["field", "before", "after"]].iloc[0].tolist() == ["rating", "1", "4"]
    assert (latest_addition(analysis).new, latest_addition(analysis).updated) == ([], [0, 3, 6, 9])
    revision = analysis.revision
    for old in ("week1_noid", "week2_no_title_noid"):
        assert not additions.add(export(old), analysis.root).matters
    assert analysis.revision == revision


def test_an_older_export_that_comes_late_fills_gaps_but_overrules_nothing(stored, export, sample):
    old = sample("week1")[:8]
    old.loc[0, ["rating", "owner_reply"]] = 2, "Sorry"
    analysis = stored("week1", old)
    assert analysis.table("reviews").loc[0, ["rating", "reply"]].tolist() == [1, "Sorry"]
    additions.add(export(old), analysis.root, newest=True)
    assert analysis.table("reviews")["rating"][0] == 2


def test_a_file_of_corrections_wins_whatever_its_dates(stored, sample):
    assert stored("week1", sample("week1")[:1].assign(rating=3)).table("reviews")["rating"][0] == 3


def test_a_guest_may_change_their_stars_back(stored):
    weeks = [
        f"guest,stars,date\nAda,{stars},2024-01-05\n" + "".join(f"g{n},3,2024-02-1{n}\n" for n in range(week + 1))
        for week, stars in enumerate([5, 1, 5])
    ]
    assert stored(*weeks).table("reviews")["rating"].tolist() == [5, 3, 3, 3]


def test_a_text_cut_short_does_not_replace_the_whole(stored, sample):
    cut = sample("week1_noid").assign(text=lambda frame: frame["text"].str[:45] + "…").drop(columns="reviewer")
    analysis = stored("week1_noid", cut)
    assert analysis.table("reviews")["text"].tolist() == sample("week1")["text"].tolist()


@pytest.mark.parametrize("lacking", [["text"], ["text", "reviewer"], ["restaurant"], ["date"], ["rating", "reviewer"]])
def test_an_export_that_lacks_columns_changes_nothing(stored, export, sample, lacking):
    week = sample("week1_noid").assign(title=lambda frame: "What a memorable evening, " + frame["title"])
    assert not additions.preview(export(week.drop(columns=lacking)), stored(week).root).change.matters


def test_next_weeks_export_adds_only_what_is_new_although_relative_dates_moved(stored, export):
    header = "author,stars,date,text\n"
    rows = f"Ada,5,2 days ago,\n,4,3 weeks ago,{LONG}\n,5,6 days ago,\nBo,2,a year ago,Meh\n"
    old = export(header + rows, export_date="2024-06-01")
    rows = "Cy,1,a day ago,Cold\n,5,a day ago,\n"
    rows += f"Ada,5,a week ago,\n,4,a month ago,{LONG}\n,5,a week ago,\nBo,2,a year ago,Meh\n"
    analysis = stored(old, export(header + rows, export_date="2024-06-08"))
    assert analysis.table("reviews")["date"].tolist() == [*old.reviews["date"], *[pd.Timestamp("2024-06-07")] * 2]
    assert counts(analysis)[1] == (2, 0, 4)
    assert latest_addition(analysis).new == [4, 5]


@pytest.mark.parametrize(
    ("header", "first", "later"),
    [
        ("id,guest,stars,date", "1,Ada,5,2024-01-05\n2,,5,2024-01-06", "1,Ada,5,2024-02-05\n2,,5,2024-01-07"),
        ("stars,text", "5,\n4,Good", "5,\n3,Slow"),
        ("guest,stars,date", "Bo,4,2024-01-06\nAda,5,2024-01-07", "Ada,5,2024-01-08\nCy,4,2024-01-09"),
        ("guest,stars,date,text", "A,5,2024-01-07,Great!\nB,1,2024-01-07,", "C,5,2024-01-07,Great!\nD,1,2024-01-07,"),
        (
            "review_id,stars,date",
            "ChZ9xk1,5,2024-01-07\nChZ9xk2,5,2024-01-07",
            "ChZ9xk3,5,2024-01-07\nChZ9xk4,5,2024-01-07",
        ),
    ],
)
def test_look_alike_reviews_that_are_new_are_added(stored, header, first, later):
    assert stored(f"{header}\n{first}\n", f"{header}\n{later}\n").manifest.n_reviews == 4


def test_midnight_in_another_time_zone_does_not_make_two_reviews_one(stored):
    def week(days, *more):
        rows = [*((day, 4, f"{LONG}, on day {day}") for day in days), *more]
        return pd.DataFrame(
            [(f"2026-03-{day}T23:00:00Z", *rest) for day, *rest in rows], columns=["date", "rating", "text"]
        )

    first = week(range(11, 18), (17, 1, "A cockroach"), (12, 5, "Great!"), (12, 5, "Great!"))
    texts = stored(first, week(range(17, 24), (17, 5, "A lovely evening"))).table("reviews")["text"]
    assert sorted(texts[texts.str.len() < 20]) == ["A cockroach", "A lovely evening", "Great!", "Great!"]


def test_an_erasure_reaches_a_note_on_an_undone_review(stored):
    header = "reviewer,date,rating,text\n"
    analysis = stored(
        f"{header}Ann,2026-03-01,5,Good\nBob,2026-03-02,4,Fine\n",
        f"{header}Ann,2026-03-08,1,Bad\nBob,2026-03-09,1,Poor\n",
    )
    for row, note in ((2, "Rang Ann"), (3, "Rang Bob")):
        analysis.mark_handled(row, note)
    additions.undo(analysis.root)
    erasure.erase_reviewer(analysis.root, "Ann")
    assert [mark["note"] for mark in analysis.edits.get("review_handled").values()] == ["Rang Bob"]
    assert b"Ann" not in (analysis.root / "edits.sqlite").read_bytes()


def test_an_erased_row_number_does_not_keep_out_the_next_guest_who_gets_it(stored):
    header = "review_id,reviewer,date,rating,text\n"
    analysis = stored(f"{header}100001,Ann,2026-03-01,5,Good\n100002,Bob,2026-03-02,4,Fine\n")
    erasure.erase_reviewer(analysis.root, "Ann")
    (later := analysis.root.with_name("later.csv")).write_text(f"{header}100001,Cy,2026-03-08,1,Bad\n")
    additions.add(engine.read_reviews([later]), analysis.root, anyway=True)
    assert analysis.table("reviews")["text"].tolist() == ["Fine", "Bad"]


def test_columns_may_differ_in_case_and_kind(stored):
    analysis = stored(
        "review_id,restaurant,stars,text,table,paid\nChZ9xk2,Café Luna,2,Cold,4,true\n",
        "review_id,restaurant,stars,text,Table,shift\nChZ9xk2,cafe luna,4,OK,4,1\nChQ1mm7,cafe luna,5,Hot,bar,2\n",
    )
    assert analysis.table("reviews")[["venue_id", "text", "table", "shift"]].to_numpy().tolist() == [
        ["Café Luna", "OK", "4", 1],
        ["Café Luna", "Hot", "bar", 2],
    ]
    assert names(analysis) == ["Café Luna"]


def test_a_renamed_restaurant_keeps_its_id_and_its_next_reviews(stored, export, sample):
    later = sample("week2_renamed")[:1].assign(review_id="rv9200000", reviewer="Eve", date="2026-02-01")
    analysis = stored("week1_noid", sample("week2_renamed").drop(columns="review_id"), later, "week1_noid")
    assert names(analysis) == ["Olive Tree Bistro", "Red Fort"]
    assert analysis.table("reviews")["venue_id"].value_counts()["Olive Tree"] == 7
    assert analysis.additions[1].renamed == [("Olive Tree", "Olive Tree Bistro")]


def test_a_foreign_file_is_questioned_and_a_new_branch_is_not(stored, export, sample):
    analysis = stored("week1")
    with pytest.raises(Doubtful, match=r"wrong_file\.csv may not belong here"):
        engine.add_reviews(export("wrong_file"), analysis.root)
    assert analysis.manifest.n_reviews == 12
    branch = sample("ten_week2_bad_week").assign(restaurant="Luna")
    assert additions.add(export(branch), analysis.root).addition.new_venues == 1
    assert additions.add(export("wrong_file"), analysis.root, anyway=True).addition.new == 8


def test_of_two_exports_that_end_on_one_day_the_one_without_the_updates_is_older(stored):
    assert figures(stored("week2_edited_noid", "week1_noid"))["stars"].item() == 48


@pytest.mark.parametrize("weeks", [("week1", "ten_week1"), ("ten_week1", "week1")])
def test_repeated_reviews_show_that_a_source_has_changed_its_scale(stored, weeks):
    assert figures(stored(*weeks)).iloc[0].tolist() == [12, 36, 1]


def test_another_rating_scale_is_questioned(stored, export):
    with pytest.raises(Doubtful, match="out of 10"):
        additions.add(export("ten_week1"), stored("ten_week2_bad_week").root)


def test_undoing_gives_back_what_was_there_and_a_returning_review_gets_its_row(stored, export):
    analysis = stored("week1")
    before = {name: analysis.table(name) for name in ("reviews", "venues")}
    for name in ("week2_replies", "wrong_file", "week2_renamed"):
        additions.add(export(name), analysis.root, anyway=True)
    for number in (1, None, None):
        additions.undo(analysis.root, number)
    for name, table in before.items():
        pd.testing.assert_frame_equal(analysis.table(name), table)
    assert (analysis.report.rows, latest_addition(analysis)) == (12, None)
    with pytest.raises(engine.UserError, match="nothing to undo"):
        additions.undo(analysis.root)

    additions.add(export("ten_week2_bad_week"), analysis.root)
    additions.add(export("week2_replies"), analysis.root)
    assert analysis.table("reviews")["row"].tolist() == [*range(13), 21, 22, 23]


def test_undoing_an_earlier_addition_keeps_what_a_later_one_brought_too(stored, sample):
    week = sample("week1")
    analysis = stored(week[:4], week[2:8], week[6:])
    additions.undo(analysis.root, 1)
    assert analysis.table("reviews")["row"].tolist() == [0, 1, 2, 3, *range(6, 12)]
    additions.undo(analysis.root, 0)
    with pytest.raises(engine.UserError, match="no review at all"):
        additions.undo(analysis.root, 2)


def test_a_merge_holds_for_later_exports_and_groups_and_can_be_undone(stored, export):
    header = "restaurant,stars,date\n"
    analysis = stored(header + "Luna,5,2024-01-05\nLuna,3,2024-01-06\nHeron,1,2024-01-06\n")
    additions.add(
        export(header + "Luna Soho,5,2024-01-05\nLuna Soho,3,2024-01-06\nLuna Soho,2,2024-01-09\n"), analysis.root
    )
    analysis.edits.set("group", "Mine", ["Luna Soho"])
    additions.merge_venues(analysis.root, "luna soho", "Luna")
    additions.add(export(header + "Luna Soho,2,2024-01-09\nLuna Soho,4,2024-01-12\n"), analysis.root)
    assert analysis.query("SELECT rating FROM reviews WHERE venue_id = 'Luna'")["rating"].tolist() == [5, 3, 2, 4]
    assert (names(analysis), groups(analysis)) == (["Heron", "Luna"], {"Mine": ["Luna"]})
    additions.undo(analysis.root, 2)
    assert analysis.table("reviews")["venue_id"].value_counts().to_dict() == {"Luna Soho": 4, "Luna": 2, "Heron": 1}
    assert groups(analysis) == {"Mine": ["Luna Soho"]}


def test_a_merge_keeps_the_handled_mark_of_either_copy(stored, export):
    header, days = "restaurant,stars,date\n", [f"1,2024-01-0{day}\n" for day in (1, 2, 3)]
    analysis = stored(*(header + "".join(f"{name},{day}" for day in days) for name in ("Luna", "Luna Soho")))
    for row, note in ((3, "Phoned"), (1, "Wrote back"), (4, "Refunded")):
        analysis.mark_handled(row, note)
    additions.merge_venues(analysis.root, "Luna Soho", "Luna")
    assert analysis.table("reviews")["row"].tolist() == [0, 1, 2]
    notes = {row: mark.note for row, mark in handled(analysis).items() if row < 3}
    assert notes == {0: "Phoned", 1: "Wrote back\nRefunded"}


def test_a_merge_made_while_reading_holds_for_later_exports(stored, export):
    first = export("place_id,stars\ng1,5\ny1,4\ng2,3\n", same_venues={"y1": "g1"})
    assert stored(first, "place_id,stars\ny1,2\n").table("reviews")["venue_id"].tolist() == ["g1", "g1", "g2", "g1"]


def test_a_later_venue_tables_encoding_can_be_given_where_it_is_asked_for(stored, tmp_path):
    analysis, table = stored("place_id,stars\np1,5\np2,3\n"), tmp_path / "places.csv"
    table.write_text("place_id,name\np1,Łódź\np2,Heron\n", encoding="cp1250")
    with pytest.raises(engine.UserError, match="--encoding"):
        additions.add_venues(table, analysis.root)
    additions.add_venues(table, analysis.root, encoding="cp1250")
    assert names(analysis) == ["Heron", "Łódź"]


def test_a_later_venue_table_supplies_names_that_the_next_export_leaves_alone(stored, export, tmp_path):
    header = "place_id,stars,date\n"
    analysis = stored(header + "p1,5,2024-01-05\np2,3,2024-01-06\n")
    table = tmp_path / "places.csv"
    table.write_text("place_id,name,cuisine\np1,Luna,Thai\np2,Heron,Pub\n")
    assert additions.add_venues(table, analysis.root).addition.updated_venues == 2
    additions.add(export(header + "p1,4,2024-02-05\n"), analysis.root)
    assert analysis.table("venues")[["name", "cuisine"]].to_numpy().tolist() == [["Luna", "Thai"], ["Heron", "Pub"]]
    table.write_text("place_id,name\np1,Luna Nova\n")
    additions.add(export(header + "p1,4,2024-03-05\n", venues=table), analysis.root)
    assert names(analysis) == ["Heron", "Luna Nova"]
    table.write_text("place_id,name\nq7,Elsewhere\n")
    with pytest.raises(engine.UserError, match="lists none"):
        additions.add_venues(table, analysis.root)


def test_analysing_over_an_analysis_loses_nothing_unless_told_to(stored, export, sample):
    analysis, week = stored("week1"), sample("week1")
    with pytest.raises(engine.UserError, match=r"12 reviews, and 8 of them .* --add-to .* --replace"):
        engine.analyze(export(week[8:]), analysis.root)
    save_dataset(export(sample("week2_replies")[::-1]), analysis.root)
    assert counts(analysis) == [(12, 0, 0), (1, 12, 0)]
    save_dataset(export(week[:7:-1]), analysis.root, replacing=True)
    assert analysis.table("reviews").set_index("row")["review_id"].equals(week["review_id"][8:].rename_axis("row"))
    assert counts(analysis) == [(4, 0, 0)]


def test_the_additions_of_format_1_are_listed_and_can_be_undone(stored, export, sample):
    """That format kept one version of each review, and the number of the addition that brought it."""
    analysis = stored("week1")
    manifest, reviews = analysis.manifest, analysis.table("reviews")
    reviews.loc[8:, "added"] = 1
    old = datasets.store(analysis.root, replace(export("week1"), reviews=reviews))
    as_stored = manifest.model_copy(update={"format_version": 1, "dataset": old, "additions": 1})
    (analysis.root / "manifest.json").write_text(as_stored.model_dump_json(exclude={"next_row", "fitted_on"}))

    assert (counts(analysis), latest_addition(analysis).new) == ([(8, 0, 0), (4, 0, 0)], [8, 9, 10, 11])
    additions.add(export(sample("week2_replies")[10:]), analysis.root)
    additions.undo(analysis.root, 1)
    assert analysis.table("reviews")["row"].tolist() == [*range(8), 10, 11, 12]
