"""Settings of the recommenders. Each model reads its own section, so a tuner changes one section at a time."""

from datetime import date
from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, Field, NonNegativeFloat, PositiveFloat, PositiveInt

ModelName = Literal[
    "popular",
    "bias",
    "svd",
    "svdpp",
    "nmf",
    "als",
    "ease",
    "item_knn",
    "ncf",
    "hybrid",
    "two_tower",
    "ranker",
    "cb",
    "user_cf",
    "hr",
    "time_hr",
    "nmf_p",
    "dl",
    "dl_p",
]
FeatureGroup = Literal["ratings", "embeddings", "direct", "personality", "dishes", "topics", "themes"]
Share = Annotated[float, Field(gt=0, le=1)]


class Section(BaseModel, frozen=True, extra="forbid"):
    """A group of settings that cannot change and refuses unknown names."""


class BiasSettings(Section, frozen=True):
    """A damping is the number of average reviews that each guest or venue is taken to start with."""

    guest_damping: PositiveFloat = 4.0
    venue_damping: PositiveFloat = 15.0


class FactorSettings(Section, frozen=True):
    """SVD and SVD++."""

    factors: PositiveInt = 20
    epochs: PositiveInt = 20
    learning_rate: PositiveFloat = 0.008
    regularisation: NonNegativeFloat = 0.2


class NmfSettings(Section, frozen=True):
    factors: PositiveInt = 20
    epochs: PositiveInt = 10
    regularisation: PositiveFloat = 0.05


class AlsSettings(Section, frozen=True):
    factors: PositiveInt = 128
    iterations: PositiveInt = 12
    visit_weight: PositiveFloat = 0.15
    """What a guest's visits weigh together, as a multiple of all the venues that they did not go to."""
    shrinkage: PositiveFloat = 0.55
    """The penalty on the factors, as a multiple of the noise in the visit matrix."""


class EaseSettings(Section, frozen=True):
    penalty: PositiveFloat = 200.0
    max_venues: PositiveInt = 12_000
    """Only the most visited venues are modelled: fitting takes a square matrix of this side."""
    neighbours: PositiveInt = 500
    """Weights kept for each venue."""


class ItemKnnSettings(Section, frozen=True):
    neighbours: PositiveInt = 200
    damping: NonNegativeFloat = 10.0
    popularity_discount: float = Field(0.3, ge=0, le=1)
    """0.5 gives the cosine; less leans towards popular venues."""


class NetworkSettings(Section, frozen=True):
    """NCF and the two-tower network."""

    embedding: PositiveInt = 8
    hidden: PositiveInt = 16
    dropout: float = Field(0.1, ge=0, lt=1)
    learning_rate: PositiveFloat = 0.005
    weight_decay: NonNegativeFloat = 3e-4
    epochs: PositiveInt = 30
    patience: PositiveInt = 2
    halve_every: PositiveInt | None = None
    """Epochs after which the learning rate is halved, again and again; None keeps it level."""


class TreeSettings(Section, frozen=True):
    """XGBoost trees that start from a linear model."""

    linear_penalty: PositiveFloat = 300.0
    trees: PositiveInt = 60
    depth: PositiveInt = 4
    learning_rate: Share = 0.03
    row_share: Share = 0.7
    column_share: Share = 0.4
    min_leaf_weight: NonNegativeFloat = 100.0
    l1: NonNegativeFloat = 0.0
    l2: NonNegativeFloat = 100.0
    min_gain: NonNegativeFloat = 0.0


class RankerSettings(TreeSettings, frozen=True):
    candidates: PositiveInt = 60
    rehearsals: int = Field(3, ge=1, le=6)
    """How many of the six folds are hidden in turn, to learn from finding their visits again."""
    max_guests: PositiveInt = 12_000
    """Over all folds, so one is enough on a large file."""
    linear_penalty: PositiveFloat = 30.0
    trees: PositiveInt = 20
    depth: PositiveInt = 3
    learning_rate: Share = 0.05
    min_leaf_weight: NonNegativeFloat = 10.0
    l2: NonNegativeFloat = 30.0


class HybridSettings(TreeSettings, frozen=True):
    groups: tuple[FeatureGroup, ...] = ("ratings", "direct", "personality", "dishes", "topics", "themes")
    """Adding "embeddings" gives the Personality Proxies paper's hybrid in full, but trains NCF for each fold."""
    folds: int = Field(5, ge=2)
    max_rows: PositiveInt = 250_000
    """Rows that the trees learn from. Profiles always draw on every row."""
    shortlist: PositiveInt = 50
    """Venues that the hybrid orders for a list: those with the best forecast for an unknown guest."""


class SentimentHybridSettings(Section, frozen=True):
    """CB, User-CF, HR and Time-HR. The defaults are the Green Food paper's."""

    neighbours: PositiveInt = 4
    """K: the nearest reviewers of a venue who vote on it."""
    content_weight: float = Field(0.7, ge=0, le=1)
    """w: CB's share of the hybrid."""
    similarity: Literal["pearson", "cosine", "jaccard"] = "pearson"
    decay: Literal["paper", "fitted"] = "paper"
    """exp(-age in calendar years), or the half-life that forecasts best within the training reviews."""
    now: date | None = None
    """The day that ages count back from; None takes the last date in the data."""
    pool: PositiveInt = 50
    """Voters come from this many of a guest's nearest reviewers."""


class PersonaSettings(Section, frozen=True):
    """The personas and NMF-P. A count left as None is chosen to fit the size of the data."""

    topics: int | None = Field(None, ge=2, le=200)
    count: int | None = Field(None, ge=2, le=200)
    """Of personas."""
    passes: PositiveInt = 10
    max_visits: PositiveInt = 100_000
    """Topics and centres are learned from a sample of guests with this many reviews in all."""
    factors: PositiveInt = 4
    """Of NMF-P's stars."""
    damping: PositiveFloat = 20.0
    """A persona's stars for a venue start as this many reviews like everyone else's."""


class RecommenderSettings(Section, frozen=True):
    models: tuple[ModelName, ...] = get_args(ModelName)
    """The models to fit. `popular` is always fitted, as the fallback and the baseline."""
    list_model: ModelName | None = None
    """The model behind the default list; None takes the leader of the list leaderboard."""
    bias: BiasSettings = BiasSettings()
    svd: FactorSettings = FactorSettings()
    svdpp: FactorSettings = FactorSettings()
    nmf: NmfSettings = NmfSettings()
    als: AlsSettings = AlsSettings()
    ease: EaseSettings = EaseSettings()
    item_knn: ItemKnnSettings = ItemKnnSettings()
    ncf: NetworkSettings = NetworkSettings()
    two_tower: NetworkSettings = NetworkSettings()
    hybrid: HybridSettings = HybridSettings()
    ranker: RankerSettings = RankerSettings()
    sentiment_hybrid: SentimentHybridSettings = SentimentHybridSettings()
    personas: PersonaSettings = PersonaSettings()
    dl: NetworkSettings = NetworkSettings(epochs=50, learning_rate=0.02, weight_decay=3e-4, halve_every=2)
    dl_p: NetworkSettings = NetworkSettings(epochs=50, learning_rate=0.02, weight_decay=3e-4, halve_every=2)

    def with_changes(self, section: str, **values: object) -> Self:
        """A copy in which one section has other values."""
        current = getattr(self, section)
        return self.model_copy(update={section: type(current)(**current.model_dump() | values)})
