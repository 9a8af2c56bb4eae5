"""Everything that an analysis can be told. Each area defines its own part."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from engine.errors import UserError
from engine.food.settings import FoodSettings
from engine.ingest.screening.settings import ScreeningSettings
from engine.personality.settings import PersonalitySettings
from engine.recommenders.registry import RecommenderSettings
from engine.sentiment.settings import SentimentSettings
from engine.topics.settings import TopicSettings


class Settings(BaseModel, frozen=True, extra="forbid"):
    seed: int = Field(0, ge=0, lt=2**31)
    test_share: float = Field(0.2, gt=0, lt=1, description="Share of rated reviews held out to evaluate models")
    split: Literal["random", "time", "last_visit"] = Field(
        "random", description="Hold out evenly across the ratings, the latest reviews, or each guest's last visit"
    )
    split_column: str | None = Field(
        None, description="A column of 'train' and 'test' to use in place of a drawn split"
    )
    skip: tuple[str, ...] = Field((), description="Stages to leave out")
    topic_search: tuple[int, ...] = Field((), description="Numbers of topics to compare; none by default")
    persona_search: bool = Field(False, description="Draw the coherence and elbow curves of the personas")
    sentiment_study: bool = Field(False, description="Score CB, User-CF, HR and Time-HR against K and w")
    tuning_trials: int = Field(0, ge=0, le=500, description="Settings to try for each recommender; none by default")
    tuning_search: Literal["adaptive", "grid"] = Field("adaptive", description="How those settings are chosen")
    repeats: int = Field(0, ge=0, le=30, description="Seeds to fit each recommender with, to see the spread")
    full_comparison: bool = Field(
        False, description="Fit and compare every recommender on all reviews, however thin or large the file"
    )
    full_ablation: bool = Field(False, description="Fit the hybrid on every combination of feature groups")
    screening: ScreeningSettings = ScreeningSettings()
    sentiment: SentimentSettings = SentimentSettings()
    food: FoodSettings = FoodSettings()
    topics: TopicSettings = TopicSettings()
    personality: PersonalitySettings = PersonalitySettings()
    recommenders: RecommenderSettings = RecommenderSettings()

    def changed(self, assignments: Iterable[str]) -> "Settings":
        """A copy with each `name=value` applied. A name may be dotted, and a list has commas."""
        values = self.model_dump(mode="json")
        for assignment in assignments:
            name, equals, value = assignment.partition("=")
            *groups, last = name.strip().split(".")
            part = values
            for group in groups:
                part = part[group] if isinstance(part.get(group), dict) else {}
            if not equals or last not in part:
                names = ", ".join(".".join([*groups, known]) for known in part) or ", ".join(values)
                raise UserError(f"“{assignment}” sets nothing. Write NAME=VALUE, with one of: {names}.")
            if last in part.get("adapt", ()):
                part["adapt"].remove(last)
            if isinstance(part[last], list):
                part[last] = [item.strip() for item in value.split(",") if item.strip()]
            else:
                part[last] = None if value.lower() in ("", "none") else value
        try:
            return Settings.model_validate(values)
        except ValidationError as error:
            problem = error.errors()[0]
            raise UserError(f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from None
