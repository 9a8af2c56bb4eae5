"""Every model by name. A new model is a file, an entry here, and its name and section in the settings."""

from dataclasses import dataclass

import numpy as np

from engine.recommenders.models.als import Als
from engine.recommenders.models.bias import Bias
from engine.recommenders.models.cb import Cb
from engine.recommenders.models.dl import Dl
from engine.recommenders.models.dl_p import DlP
from engine.recommenders.models.ease import Ease
from engine.recommenders.models.hr import Hr
from engine.recommenders.models.hybrid import Hybrid
from engine.recommenders.models.item_knn import ItemKnn
from engine.recommenders.models.ncf import Ncf
from engine.recommenders.models.nmf import Nmf
from engine.recommenders.models.nmf_p import NmfP
from engine.recommenders.models.popular import Popular
from engine.recommenders.models.ranker import Ranker
from engine.recommenders.models.svd import Svd
from engine.recommenders.models.svdpp import SvdPlusPlus
from engine.recommenders.models.time_hr import TimeHr
from engine.recommenders.models.two_tower import TwoTower
from engine.recommenders.models.user_cf import UserCf
from engine.recommenders.protocol import Forecaster, Recommender
from engine.recommenders.settings import RecommenderSettings
from engine.recommenders.visits import MIN_RATINGS, Visits

FALLBACK = "popular"


@dataclass(frozen=True)
class Entry:
    model: type[Recommender]
    title: str
    summary: str
    needs_text: bool = False

    @property
    def forecasts_stars(self) -> bool:
        return issubclass(self.model, Forecaster)


MODELS = {
    "popular": Entry(Popular, "Most popular", "The venues that most guests liked: the same list for everyone."),
    "bias": Entry(Bias, "Bias model", "The average, plus how generous the guest is, plus how good the venue is."),
    "svd": Entry(Svd, "SVD", "The bias model, plus hidden tastes learned from the stars."),
    "svdpp": Entry(SvdPlusPlus, "SVD++", "SVD that also learns from which venues a guest chose."),
    "nmf": Entry(Nmf, "NMF", "Stars as a sum of non-negative tastes, without biases."),
    "als": Entry(Als, "ALS", "Hidden tastes and neighbourhoods, learned from who went where."),
    "ease": Entry(Ease, "EASE", "Guests who went to this venue also went to that one."),
    "item_knn": Entry(ItemKnn, "Item-kNN", "The venues that share most guests with the guest's own."),
    "ncf": Entry(Ncf, "NCF", "A neural network over hidden tastes, learned from the stars."),
    "hybrid": Entry(Hybrid, "Hybrid", "XGBoost on stars, venue facts, themes, topics, dishes and personality."),
    "two_tower": Entry(TwoTower, "Two-tower", "NCF that also sees topics, dishes, price and cuisine."),
    "ranker": Entry(Ranker, "Ranker", "Where the guest would go and be happy, from their area, habits and tastes."),
    "cb": Entry(Cb, "CB", "How the guest wrote of venues with the same tags and dishes.", needs_text=True),
    "user_cf": Entry(UserCf, "User-CF", "How the most similar reviewers wrote of the venue.", needs_text=True),
    "hr": Entry(Hr, "HR", "CB and User-CF mixed. Like them, it reads sentiment and needs no stars.", needs_text=True),
    "time_hr": Entry(TimeHr, "Time-HR", "HR in which older reviews count for less.", needs_text=True),
    "nmf_p": Entry(NmfP, "NMF-P", "NMF on personas in place of guests: where the guest's persona goes and is happy."),
    "dl": Entry(Dl, "DL", "A network over the guest, their usual cuisine and price, and the venue's tags and age."),
    "dl_p": Entry(DlP, "DL-P", "DL with the guest's persona in place of the guest."),
}


def models_for(visits: Visits, settings: RecommenderSettings) -> list[str]:
    """The models that the settings ask for and the data allows, in the registry's order."""
    has_ratings = np.isfinite(visits.ratings).sum() >= MIN_RATINGS
    wanted = {FALLBACK, settings.list_model, *settings.models}
    if "tone" not in visits.signals:
        wanted -= {name for name, entry in MODELS.items() if entry.needs_text}
    return [name for name, entry in MODELS.items() if name in wanted and (has_ratings or not entry.model.needs_ratings)]
