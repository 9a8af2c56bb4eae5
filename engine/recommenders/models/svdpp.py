"""SVD++: SVD in which the venues that a guest chose also say something about their taste."""

from typing import ClassVar

from engine.recommenders.models.bias import BiasSettings
from engine.recommenders.models.factors import Descended, FactorSettings
from engine.recommenders.protocol import Entry


class SvdppSettings(FactorSettings, frozen=True):
    key: ClassVar[str] = "svdpp"
    implicit: ClassVar[bool] = True


class SvdPlusPlus(Descended):
    section = SvdppSettings


ENTRY = Entry(
    SvdPlusPlus,
    settings=SvdppSettings,
    parts=(BiasSettings,),
    title="SVD++",
    summary="SVD that also learns from which venues a guest chose.",
    search_space={
        "factors": [2, 32, 100],
        "learning_rate": [0.003, 0.008, 0.02],
        "regularisation": [0.005, 0.05, 0.2],
    },
)
