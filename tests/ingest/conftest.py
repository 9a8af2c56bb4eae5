import pytest

from engine.ingest.read import read_reviews


@pytest.fixture
def save(tmp_path):
    """save("reviews.csv", text or bytes) writes a file and returns its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(save):
    """read(content, **options) reads that content as a file, and checks that every row is accounted for."""

    def run(content, name="reviews.csv", **options):
        dataset = read_reviews(save(name, content), **options)
        report = dataset.report
        assert report.rows == len(dataset.reviews) + len(dataset.set_aside)
        assert report.rows == report.kept + report.duplicates + report.set_aside
        return dataset

    return run
