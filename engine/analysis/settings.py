"""Everything that an analysis can be told. Each area defines its own part."""

from pydantic import BaseModel, Field

from engine.food.settings import FoodSettings
from engine.ingest.screening.settings import ScreeningSettings
from engine.personality.settings import PersonalitySettings
from engine.recommenders.settings import RecommenderSettings
from engine.sentiment.settings import SentimentSettings
from engine.topics.settings import TopicSettings


class Settings(BaseModel, frozen=True, extra="forbid"):
    seed: int = Field(0, ge=0, lt=2**31)
    test_share: float = Field(0.2, gt=0, lt=1, description="Share of rated reviews held out to evaluate models")
    split_column: str | None = Field(
        None, description="A column of 'train' and 'test' to use in place of a drawn split"
    )
    skip: tuple[str, ...] = Field((), description="Stages to leave out")
    topic_search: tuple[int, ...] = Field((), description="Numbers of topics to compare; none by default")
    screening: ScreeningSettings = ScreeningSettings()
    sentiment: SentimentSettings = SentimentSettings()
    food: FoodSettings = FoodSettings()
    topics: TopicSettings = TopicSettings()
    personality: PersonalitySettings = PersonalitySettings()
    recommenders: RecommenderSettings = RecommenderSettings()
