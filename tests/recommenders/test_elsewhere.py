"""Where unhappy guests go, in a town where those who waited too long at one place all praise the speed of another."""

import pandas as pd
import pytest

import engine
from engine.analysis.sharing.choices import Shown
from engine.analysis.sharing.viewing import ViewedAnalysis
from engine.analysis.stage_list import STAGES
from engine.insights.recommenders.elsewhere import elsewhere
from engine.insights.reviews.search import Search, count_found

WAITED, FAST, VIEW = "We waited {} minutes for our food.", "Very fast service, {} minutes.", "Lovely view, table {}."


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    rows = [(f"cross{n}", "slow", 1, WAITED.format(50 + n), "2024-01-01") for n in range(12)]
    rows += [(f"cross{n}", "quick", 5, FAST.format(2 + n), "2024-02-01") for n in range(9)]
    rows += [(f"cross{n}", "rare", 5, VIEW.format(n), "2024-02-01") for n in (8, 9)]
    rows += [(f"cross{n}", "worse", 1, WAITED.format(70 + n), "2024-02-01") for n in range(5)]
    rows += [(f"fan{n}", venue, 5, VIEW.format(20 + n), "2024-02-01") for n in range(9) for venue in ("slow", "rare")]
    rows += [("fan0", "slow", 1, WAITED.format(99), "2020-01-01")]  # and has since been won over
    folder = tmp_path_factory.mktemp("elsewhere")
    pd.DataFrame(rows, columns=["user_id", "venue_id", "rating", "text", "date"]).to_csv(folder / "r.csv", index=False)
    later = {"food", "topics", "personality", "personas", "recommenders", "evaluation", "explain", "drivers"}
    settings = engine.Settings(skip=tuple(sorted(later & STAGES.keys())))
    return engine.analyze(engine.read_reviews([folder / "r.csv"]), folder / "analysis", settings=settings)


def test_the_planted_rival_and_its_praise_are_found(town):
    found = elsewhere(town, "slow")
    assert (found.unhappy, found.movers) == (12, 10)
    assert found.venues["guests"].to_dict() == {"quick": 9}
    assert "Quick service" in found.venues["praise"]["quick"]
    quick = found.praise.loc["quick"]
    assert (quick["guests"], quick["faulted"]) == (9, 9)
    assert count_found(town, Search(rows=quick["rows"], point="quick"))[0] == 9
    assert found.quotes["row"].isin(found.venues["rows"]["quick"]).all()


def test_nothing_is_said_of_a_few_guests_and_viewers_get_no_id(town):
    assert elsewhere(town, "worse")[:3] == (5, 5, None)
    found = elsewhere(ViewedAnalysis(town.root, shown=Shown()), "slow")
    assert "view_outdoors" not in found.praise.index and found.movers == 10
    assert not any("user_id" in table for table in found[2:])


@pytest.mark.parametrize(("venue", "said"), [("slow", "10 liked another restaurant"), ("worse", "Too few to tell")])
def test_a_restaurants_page_shows_it(town, show, venue, said):
    page = show(town, "venue", venue=venue)
    page.session_state["elsewhere"] = True
    assert any(said in caption.value for caption in page.run().caption)
