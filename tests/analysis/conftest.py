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


@pytest.fixture
def small(town, quick, tmp_path):
    return engine.analyze(town, tmp_path / "small", settings=quick)
