import os
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import date

import pandas as pd
import pytest

import engine
from engine.analysis import job, library
from engine.analysis.stages import sentiment
from engine.resources import ENGINE


def redone(action, *arguments, **options):
    ran = []
    action(
        *arguments, progress=lambda stage, record: ran.append(stage) if record.state == "running" else None, **options
    )
    return set(ran)


def test_every_stage_of_the_demo_is_done(demo):
    assert set(demo.stages.values()) == {"done"}


def test_an_analysis_holds_no_pickle(demo):
    files = [path for path in demo.root.rglob("*") if path.is_file() and path.stat().st_size]
    assert {path.suffix for path in files} <= {".parquet", ".json", ".npz", ".npy", ".ubj", ".sqlite", ".safetensors"}
    assert not [path for path in files if path.read_bytes()[:2] in (b"\x80\x04", b"\x80\x05")]


def test_a_rerun_redoes_only_what_changed(town, quick, small):
    assert redone(engine.analyze, town, small.root, settings=quick) == set()
    model, before = small.model("sentiment"), small.table("review_sentiment")["score"].mean()
    small.edits.set("lexicon", "the", -2)
    assert redone(engine.update, small.root) == {"themes", "totals", "sentiment"}
    assert small.model("sentiment") == model
    assert small.table("review_sentiment")["score"].mean() < before


def test_a_changed_word_list_redoes_the_stages_that_read_it(small, tmp_path, monkeypatch):
    copy = tmp_path / "engine"
    for folder in ("text", "reader"):
        shutil.copytree(ENGINE / folder, copy / folder)
    monkeypatch.setattr("engine.analysis.context.ENGINE", copy)
    (copy / "text" / "lang" / "README.md").write_text("Notes")
    assert redone(engine.update, small.root) == set()
    (copy / "text" / "lang" / "en" / "words.txt").write_text("moreish")
    assert redone(engine.update, small.root) == {"search", "themes", "totals", "sentiment"}
    model, batches = small.model("sentiment"), small.manifest.stages["tokens"].output.batches
    (copy / "text" / "breaks.toml").write_text("abbreviations = ['etc']")
    assert redone(engine.update, small.root) >= {"tokens", "sentiment"}
    assert small.model("sentiment") != model
    assert small.manifest.stages["tokens"].output.batches != batches


def test_added_reviews_go_through_the_fitted_model_until_a_refit(town, quick, tmp_path):
    early = replace(town, reviews=town.reviews[:600])
    analysis = engine.analyze(early, tmp_path / "a", settings=quick)
    first, scores = analysis.manifest.stages["sentiment"].output, analysis.table("review_sentiment")
    engine.add_reviews(replace(town, reviews=town.reviews[500:].reset_index(drop=True)), analysis.root)

    second = analysis.manifest.stages["sentiment"].output
    assert analysis.table("reviews")["review_id"].tolist() == town.reviews["review_id"].tolist()
    assert second.model == first.model
    assert set(first.batches) < set(second.batches)
    pd.testing.assert_frame_equal(analysis.table("review_sentiment")[: len(scores)], scores)
    assert engine.update(analysis.root, refit=True).manifest.stages["sentiment"].output.model != first.model


def visits_to_add(analysis, tmp_path, venue_ids):
    """A regular and a newcomer each review the venues."""
    regular = analysis.table("kept")["user_id"].mode()[0]
    pairs = [(user_id, venue_id) for user_id in (regular, "newcomer") for venue_id in venue_ids(regular)]
    reviews = pd.DataFrame(pairs, columns=["user_id", "venue_id"])
    reviews.assign(rating=1, text="Rude staff and cold soup.", date="2026-01-05").to_csv(
        tmp_path / "more.csv", index=False
    )
    return regular, engine.read_reviews([tmp_path / "more.csv"])


def test_a_small_addition_reaches_lists_and_drivers_without_a_new_fit(demo_copy, tmp_path):
    analysis, effects = demo_copy, demo_copy.table("driver_effects")
    regular, more = visits_to_add(analysis, tmp_path, lambda user: analysis.recommend([user], k=2)["venue_id"])
    assert not redone(engine.add_reviews, more, analysis.root) & {"recommenders", "evaluation", "explain"}
    assert set(analysis.stages.values()) == {"done"}

    lists = analysis.recommend([regular, "newcomer"])
    assert len(lists) == 20 and not lists["fallback"].any()
    assert not set(lists["venue_id"]) & set(more.reviews["venue_id"])
    now = analysis.table("driver_effects")
    pd.testing.assert_frame_equal(now[:-4], effects)
    assert (now["service"][-4:] < -0.1).all()


def test_a_fake_whom_a_small_addition_exposes_leaves_the_drivers_figures(demo_copy, tmp_path):
    kept = demo_copy.table("kept")
    praise = kept[(kept["rating"] == 5) & (kept["text"].str.len() > 200)].iloc[0]
    copies = pd.DataFrame({"venue_id": [f"v{n}" for n in range(20, 27)], "date": "2026-12-01"})
    copies.assign(**praise[["user_id", "rating", "text"]]).to_csv(tmp_path / "more.csv", index=False)
    assert praise["row"] in set(demo_copy.table("driver_effects")["row"])
    analysis = engine.add_reviews(engine.read_reviews([tmp_path / "more.csv"]), demo_copy.root)
    assert set(analysis.stages.values()) == {"done"}
    assert praise["row"] not in {*analysis.table("kept")["row"], *analysis.table("driver_effects")["row"]}


@pytest.fixture(scope="module")
def recommending(town, tmp_path_factory):
    skip = ("food", "topics", "drivers", "personality", "personas", "explain")  # `bias` has nothing to explain
    settings = engine.Settings(skip=skip, recommenders={"models": ("bias",)})
    return engine.analyze(town, tmp_path_factory.mktemp("recommending") / "a", settings=settings).root


@pytest.mark.parametrize("change", ["refit", "refit after an edit", "new venue", "many reviews"])
def test_recommenders_are_fitted_again_after_more_than_a_small_addition(town, recommending, tmp_path, change):
    analysis = engine.open_analysis(shutil.copytree(recommending, tmp_path / "a"))
    venues = {"new venue": ["elsewhere"], "many reviews": town.venues["venue_id"]}.get(change, ["v01"])
    ran = redone(engine.add_reviews, visits_to_add(analysis, tmp_path, lambda _: venues)[1], analysis.root)
    if change.startswith("refit"):
        assert "recommenders" not in ran
        if change != "refit":
            engine.update(analysis.root, refit=True)
            analysis.edits.set("lexicon", "the", -2)
            assert redone(engine.update, analysis.root) == {"themes", "totals", "sentiment"}
        ran = redone(engine.update, analysis.root, refit=True)
    assert {"recommenders", "evaluation"} <= ran


def test_other_reviews_replace_all_results_and_keep_the_edits(town, quick, small):
    small.edits.set("group", "Mine", ["v01"])
    engine.analyze(replace(town, reviews=town.reviews[:40]), small.root, settings=quick, replace=True)
    assert small.table("review_sentiment")["row"].max() < 40
    assert small.edits.get("group") == {"Mine": ["v01"]}


def test_a_stage_that_cannot_run_says_why(analyse):
    analysis = analyse(pd.DataFrame({"restaurant": ["A", "B"], "stars": [5, 2]}))
    assert analysis.stages["screening"] == "done"
    assert analysis.records["topics"].reason == "The file has no review text."
    with pytest.raises(engine.UserError, match="no results for “recommenders”"):
        analysis.recommend(["someone"])


def test_a_failing_stage_keeps_its_last_results(small, monkeypatch):
    before = small.table("review_sentiment")
    monkeypatch.setattr(sentiment, "run", lambda context: 1 / 0)
    small.edits.set("lexicon", "the", 1)
    engine.update(small.root)
    assert (small.stages["sentiment"], small.stages["tokens"]) == ("failed", "done")
    pd.testing.assert_frame_equal(small.table("review_sentiment"), before)


def test_an_analysis_never_moves_into_a_folder_of_other_files(town, tmp_path):
    (tmp_path / "models" / "my-work").mkdir(parents=True)
    with pytest.raises(engine.UserError, match="holds other files"):
        engine.analyze(town, tmp_path)
    with pytest.raises(engine.UserError, match="not an analysis"):
        library.delete(tmp_path)
    assert (tmp_path / "models" / "my-work").exists()


@pytest.mark.parametrize("name", ["../../up", "C:\\Windows", "/etc/passwd", "好吃", ".", ""])
def test_no_name_leads_out_of_the_data_folder(name, data_folder):
    assert library.new_folder(name).resolve().parent == (data_folder / "analyses").resolve()


def test_filters_narrow_the_kept_reviews(small):
    reviews = small.table("kept").merge(small.table("venues")[["venue_id", "cuisine"]])
    only = engine.Filter(first_day=date(2025, 1, 1), last_day=date(2025, 12, 31), cuisines=("Seafood", "'); --"))
    expected = reviews["row"][(reviews["date"].dt.year == 2025) & (reviews["cuisine"] == "Seafood")]
    assert len(expected) > 0
    assert engine.open_analysis(small.root, only).table("kept")["row"].tolist() == sorted(expected)


def test_settings_are_changed_by_name():
    changed = engine.Settings().changed(["seed=3", "topics.n_topics=12", "skip=food, topics"])
    assert (changed.seed, changed.topics.n_topics, changed.skip) == (3, 12, ("food", "topics"))
    for wrong in ("nothing=1", "seed", "seed=x", "seed.deeper=1", "test_share=2"):
        with pytest.raises(engine.UserError):
            engine.Settings().changed([wrong])


def test_a_script_without_a_main_guard_runs_once_and_loads_no_torch(briefly, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, engine\n"
        "assert 'pandas' not in sys.modules\n"
        "from sample_data import city\n"
        "print('ran')\n"
        "reviews, venues = city.write('files', scale=0.05)\n"
        f"settings = engine.Settings(recommenders={briefly})\n"
        "analysis = engine.analyze(engine.read_reviews([reviews], venues=venues), 'out', settings=settings)\n"
        "assert 'failed' not in analysis.stages.values(), analysis.records\n"
        "assert len(engine.find_foods(['We loved the pad thai.'])) == 1\n"
        "assert 'xgboost' in sys.modules and not {'torch', 'spacy'} & set(sys.modules)\n"
    )
    one_worker = os.environ | {"AFTERTASTE_THREADS": "1"}
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, env=one_worker)
    assert (done.returncode, done.stdout) == (0, "ran\n"), done.stderr
    assert not job.is_running(tmp_path / "out")
