"""Matrix factorisation with biases (Funk's SVD)."""

from typing import ClassVar

from engine.recommenders.models.bias import BiasSettings
from engine.recommenders.models.factors import Descended, FactorSettings
from engine.recommenders.protocol import Entry


class SvdSettings(FactorSettings, frozen=True):
    key: ClassVar[str] = "svd"


class Svd(Descended):
    section = SvdSettings


ENTRY = Entry(
    Svd,
    settings=SvdSettings,
    parts=(BiasSettings,),
    title="SVD",
    summary="The bias model, plus hidden tastes learned from the stars.",
    search_space={
        "factors": [2, 32, 100],
        "learning_rate": [0.003, 0.008, 0.02],
        "regularisation": [0.005, 0.05, 0.2],
    },
)
