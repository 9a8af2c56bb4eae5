"""Non-negative matrix factorisation of the stars, without biases."""

from typing import ClassVar

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from engine.recommenders.models.bias import BiasSettings
from engine.recommenders.models.factors import Descended, FactorSettings
from engine.recommenders.protocol import Entry


class NmfSettings(FactorSettings, frozen=True):
    key: ClassVar[str] = "nmf"
    non_negative: ClassVar[bool] = True

    epochs: PositiveInt = 40
    learning_rate: PositiveFloat = 0.004
    regularisation: NonNegativeFloat = 0.02


class Nmf(Descended):
    section = NmfSettings


ENTRY = Entry(
    Nmf,
    settings=NmfSettings,
    parts=(BiasSettings,),
    title="NMF",
    summary="Stars as a sum of non-negative tastes, without biases.",
    search_space={
        "factors": [2, 32, 100],
        "learning_rate": [0.003, 0.008, 0.02],
        "regularisation": [0.005, 0.05, 0.2],
    },
)
