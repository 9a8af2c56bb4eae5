"""An addition costs only its own reviews, and an erasure leaves nothing."""

import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import engine
from engine.analysis import additions, archive
from engine.analysis.batches import ROWS
from engine.analysis.storage import table_path
from engine.clock import clock
from engine.insights.restaurants.changes import latest_changes

NAME, ID, WORD = "Zebediah Quillfeather", "zq-77310", "zxqflorbish"
ANGRY = "Nobody came back to our table and the soup was cold."


def texts_in(name, content):
    """All that a file holds, with compressed tables and arrays unpacked."""
    yield content.decode(errors="ignore")
    if name.endswith(".parquet"):
        table = pd.read_parquet(io.BytesIO(content))
        yield table.to_csv() + str([table[each].cat.categories.tolist() for each in table.select_dtypes("category")])
    elif name.endswith(".npy"):
        array = np.load(io.BytesIO(content))
        yield str(array.tolist()) if array.dtype.kind in "SU" else ""
    elif zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as packed:
            for member in packed.namelist():
                yield from texts_in(member, packed.read(member))


def files_holding(folder, *words):
    return sorted(
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*")
        if path.is_file()
        and any(word.lower() in text.lower() for text in texts_in(path.name, path.read_bytes()) for word in words)
    )


@pytest.fixture(scope="module")
def reviews():
    from sample_data import city

    return city.generate(seed=2, scale=0.02)[0]


def test_only_new_and_edited_reviews_are_read_again_and_no_model_is_fitted(reviews, export, few_stages, tmp_path):
    reviews = export(reviews)
    frame = reviews.reviews.dropna(subset="text").sort_values("date", ignore_index=True)
    analysis = engine.analyze(replace(reviews, reviews=frame[:-2]), tmp_path / "a", settings=few_stages)
    before, points, splits = analysis.manifest.outputs(), analysis.table("points"), analysis.table("splits")

    later = frame.assign(reply="Thank you", helpful=7.0)
    later.loc[3, ["text", "rating"]] = ANGRY, 1
    engine.add_reviews(replace(reviews, reviews=later), analysis.root)
    after, now = analysis.manifest.outputs(), analysis.table("points")
    (batch,) = set(after["tokens"].batches) - set(before["tokens"].batches)
    assert pd.read_parquet(table_path(analysis.root / batch, ROWS))["row"].tolist() == [
        3,
        len(frame) - 2,
        len(frame) - 1,
    ]
    assert set(before["reader"].batches) < set(after["reader"].batches)
    assert after["sentiment"].model == before["sentiment"].model
    pd.testing.assert_frame_equal(analysis.table("splits")[:-2], splits)
    assert analysis.table("review_sentiment")["row"].tolist() == list(range(len(frame)))
    assert analysis.query("SELECT stop FROM sentences WHERE row = 3 AND field = 'text'")["stop"].tolist() == [
        len(ANGRY)
    ]
    assert (now["row"] == 3).any()

    engine.undo_addition(analysis.root)
    assert analysis.manifest.outputs()["reader"].batches == before["reader"].batches
    pd.testing.assert_frame_equal(analysis.table("points"), points)


def test_occasions_follow_additions_edits_and_undoing(reviews, export, few_stages, tmp_path):
    reviews = export(reviews)
    frame = reviews.reviews.dropna(subset="text").sort_values("date", ignore_index=True)[:100].assign(headline=None)
    frame["text"] = [f"Visit number {n} was all right, on the whole." for n in frame.index]
    frame.loc[[1, 2, 99], "text"] += " It was my birthday."
    analysis = engine.analyze(replace(reviews, reviews=frame[:-1]), tmp_path / "a", settings=few_stages)
    later = frame.copy()
    later.loc[[2, 3], "text"] = ANGRY, "A fine place for a birthday."

    def birthdays():
        return analysis.query("SELECT row FROM answered WHERE theme = 'birthday'")["row"].tolist()

    for _ in range(2):  # the second time, the new review gets its old row back
        assert birthdays() == [1, 2]
        engine.add_reviews(replace(reviews, reviews=later), analysis.root)
        assert birthdays() == [1, 3, 99]
        engine.undo_addition(analysis.root)


def test_an_erased_reviewer_is_in_no_file_and_stays_out(reviews, export, tmp_path):
    others = export(reviews).reviews[["review_id", "user_id", "user_name", "venue_id", "rating", "text", "date"]]
    theirs = others.dropna(subset="text").drop_duplicates("venue_id").head(4).assign(user_id=ID, user_name=NAME)
    theirs = theirs.assign(
        review_id=[f"{ID}-review-{n}" for n in range(4)],
        text=[
            f"The {WORD} was superb, {'and we ordered the ' + WORD + ' again, ' * n} on visit {n}." for n in range(4)
        ],
        email="zebediah@example.com",
    )
    blank = theirs.head(1).assign(review_id=None, rating=None, text=None)
    first = pd.concat([theirs[:3], theirs[:1], blank, others])
    settings = engine.Settings(
        skip=("personality", "drivers", "evaluation", "explain"), recommenders={"models": ["bias"]}
    )
    analysis = engine.analyze(export(first), tmp_path / "out" / "a", settings=settings)
    edited = pd.concat([theirs.assign(text="Changed my mind about it, sorry to say. " + theirs["text"]), others[:50]])
    additions.add(export(edited), analysis.root, newest=True)
    analysis.edits.set("restored", ID, True)
    analysis.edits.set_many("review_note", {"0:cold": f"Phoned {NAME}", "10": "Someone else's"})
    analysis.feedback.add(ID, "rating", others["venue_id"][0], 5)
    kept = analysis.query("SELECT * FROM reviews WHERE user_id IS DISTINCT FROM $id", id=ID)
    traces = ("Zebediah", "Quillfeather", ID, WORD)
    found = {name.split("/")[0] for name in files_holding(analysis.root, *traces)}
    assert found >= {"batches", "stages", "edits.sqlite"}

    engine.erase_reviewer(analysis.root, NAME.lower())
    assert "failed" not in analysis.stages.values()
    archive.pack(analysis.root, tmp_path / "out" / "after.aftertaste")
    assert files_holding(tmp_path / "out", *traces) == []
    pd.testing.assert_frame_equal(analysis.query("FROM reviews"), kept)
    assert analysis.edits.get("review_note") == {"10": "Someone else's"}
    assert analysis.query("SELECT row FROM screening ANTI JOIN reviews USING (row)").empty

    newcomer = theirs[:1].assign(review_id="another-review", text=f"Back for more {WORD}", date="2026-12-30")
    for n, layout in enumerate([[], ["user_id", "review_id"], ["user_id", "user_name", "review_id"]]):
        fresh = others[:1].assign(
            user_id=f"new{n}",
            user_name=f"New {n}",
            review_id=f"fresh-review-{n}",
            text="Fine",
            date=f"2026-12-0{n + 1}",
        )
        again = pd.concat([theirs, newcomer, fresh, others[:20]]).drop(columns=layout)
        assert (additions.add(export(again), analysis.root).addition.new, analysis.additions[-1].erased) == (1, 5)
    assert files_holding(analysis.root, *traces) == []
    assert json.loads((analysis.root / "manifest.json").read_text())["n_reviews"] == len(kept) + 3


def test_a_mistyped_year_moves_neither_today_nor_the_alerts(stored):
    analysis, without = stored("slipping", "stray_2062"), stored("slipping", folder="without")
    assert clock(analysis).today == clock(without).today
    assert [latest_changes(each).moves["venue_id"].tolist() for each in (analysis, without)] == [["Olive Tree"]] * 2
    assert analysis.table("reviews").iloc[-1][["user_id", "date"]].isna().tolist() == [False, True]
    assert "2062-06-01" in analysis.report.notes[-1]
