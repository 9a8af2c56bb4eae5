from pathlib import Path

import pandas as pd
import pytest

import engine
from engine.analysis import additions
from engine.analysis.folder import save_dataset

EXPORTS = Path(__file__).with_name("exports")


@pytest.fixture
def export(tmp_path):
    """export(content) reads a frame, CSV text, or the name of a file in exports/."""

    def read(content, name="export.csv", **options):
        path = tmp_path / name
        if isinstance(content, pd.DataFrame):
            content.to_csv(path, index=False)
        elif "\n" in content:
            path.write_text(content, encoding="utf-8")
        else:
            path = EXPORTS / f"{content}.csv"
        return engine.read_reviews(path, **options)

    return read


@pytest.fixture
def stored(export, tmp_path):
    """stored(first, *later) is an analysis of those exports in which no stage has run."""

    def store(first, *later, folder="analysis"):
        first, *later = (each if isinstance(each, engine.Dataset) else export(each) for each in (first, *later))
        save_dataset(first, tmp_path / folder)
        for dataset in later:
            additions.add(dataset, tmp_path / folder)
        return engine.open_analysis(tmp_path / folder)

    return store


@pytest.fixture
def sample():
    return lambda name: pd.read_csv(EXPORTS / f"{name}.csv")


@pytest.fixture(scope="session")
def few_stages():
    return engine.Settings(skip=("food", "topics", "personality", "personas", "recommenders", "drivers"))
