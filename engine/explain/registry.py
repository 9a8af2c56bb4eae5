"""The three explained models by name."""

from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from engine.errors import Damaged
from engine.explain.drivers.explainer import DriversExplainer
from engine.explain.drivers.model import Drivers
from engine.explain.explainer import Explainer
from engine.explain.forecast import ForecastExplainer
from engine.explain.ranking import RankingExplainer
from engine.mask import Mask
from engine.recommenders.id_map import IdMap
from engine.recommenders.models.hybrid import Hybrid
from engine.recommenders.models.ranker import Ranker
from engine.recommenders.stored import Stored
from engine.source import Source

ModelName = Literal["drivers", "hybrid", "ranker"]
TABLES: dict[ModelName, str] = {
    "drivers": DriversExplainer.table,
    "hybrid": ForecastExplainer.table,
    "ranker": RankingExplainer.table,
}


def explainer(source: Source, model: ModelName, *, tested: bool = False) -> Explainer:
    """Of the serving model or, if `tested`, of the fit that the comparison scored."""
    if model == "drivers":
        return DriversExplainer(source, _load(Drivers, source.folder_of("drivers") / "model"))
    if model == "hybrid":
        folder = _fits(source, tested)
        return ForecastExplainer(source, _load(Hybrid, folder / "hybrid"), _id_map(folder, source.mask))
    return ranking_explainer(source, tested=tested)


def ranking_explainer(source: Source, *, tested: bool = False) -> RankingExplainer:
    folder = _fits(source, tested)
    return RankingExplainer(source, _load(Ranker, folder / "ranker"), _id_map(folder, source.mask))


def has_tested_fit(source: Source, model: str) -> bool:
    """An analysis of format 1 or 2 may have tested lists, but not the fit that made them."""
    return source.has("tested_lists") and (_fits(source, tested=True) / model).exists()


def _fits(source: Source, tested: bool) -> Path:
    return source.folder_of("evaluation" if tested else "recommenders")


@lru_cache(maxsize=4)
def _id_map(folder: Path, mask: Mask) -> IdMap:
    return _load(IdMap, folder / "roster").masked(mask)


@lru_cache(maxsize=4)
def _load(kind: type[Stored], folder: Path) -> Any:
    """A stage's folder is named after its inputs, so what is in it never changes."""
    try:
        return kind.load(folder)
    except (OSError, ValueError, EOFError) as error:
        raise Damaged(f"The model in {folder} is missing or damaged. Updating the analysis makes it again.") from error
