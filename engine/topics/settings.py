"""Settings of the topic model."""

from typing import Literal

from pydantic import BaseModel, Field

MAX_TOPICS = 60


class TopicSettings(BaseModel, frozen=True, extra="forbid"):
    model: Literal["stm", "lda"] = Field("stm", description="The structural topic model, or gensim's LDA")
    n_topics: int | None = Field(None, ge=2, le=MAX_TOPICS, description="By default it follows the amount of text")
    covariates: tuple[str, ...] = Field(
        ("rating", "date"),
        description="What a topic's prevalence may depend on: rating, date, or any category of a review or its venue",
    )
    guided: bool = Field(True, description="Start topics from the subjects that guests commonly write about")
    keep_dishes: bool = Field(False, description="Let dish words into the vocabulary")
    keep_names: bool = Field(False, description="Let names, and words used at only a few venues, into the vocabulary")
    stop_words: tuple[str, ...] = Field((), description="More words and phrases to leave out")
    sample_words: int = Field(1_200_000, ge=1000, description="The most words that the model learns from")


def sizes_around(n_topics: int) -> tuple[int, ...]:
    """Up to six numbers of topics worth comparing with `n_topics`, which is among them."""
    sizes = (round(n_topics * factor) for factor in (0.33, 0.5, 0.75, 1, 1.25, 1.5))
    return tuple(sorted({min(max(size, 2), MAX_TOPICS) for size in sizes}))
