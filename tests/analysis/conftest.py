import shutil

import pytest

import engine
from sample_data import city

SLOW = ("food", "topics", "personality", "personas", "recommenders", "drivers")


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    """A tenth of the demo city, as a Dataset."""
    reviews, venues = city.write(tmp_path_factory.mktemp("town"), scale=0.1)
    return engine.read_reviews([reviews], venues=venues)


@pytest.fixture(scope="session")
def quick():
    """Settings that run the screening, the tokeniser and one text stage."""
    return engine.Settings(skip=SLOW)


@pytest.fixture(scope="session")
def small_folder(town, quick, tmp_path_factory):
    return engine.analyze(town, tmp_path_factory.mktemp("analysed") / "small", settings=quick).root


@pytest.fixture
def small(small_folder, tmp_path):
    return engine.open_analysis(shutil.copytree(small_folder, tmp_path / "small"))
