"""The stages of an analysis, those behind the restaurant pages first. Each is run by its module in `stages/`."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Stage:
    """What a stage's output depends on, besides the dataset and the seed."""

    name: str
    title: str
    version: int = 1  # raise it when the code changes the output
    reads: tuple[str, ...] = ()  # folders of engine/ whose word lists and weights it reads
    needs: tuple[str, ...] = ()  # stages without which it cannot run
    uses: tuple[str, ...] = ()  # stages that it reads if they ran
    settings: tuple[str, ...] = ()  # fields of Settings
    ignores: tuple[str, ...] = ()  # "field.name" of those settings that do not change its output
    edits: tuple[str, ...] = ()  # kinds of edit
    corrections: tuple[str, ...] = ()  # kinds of edit that later stages learn from only at a refit
    follows: tuple[str, ...] = ()  # stages whose corrections it takes up at once all the same
    only_with: str | None = None  # a field of Settings that asks for this stage
    off_with: tuple[str, ...] = ()  # stages that it does not read, but that it has no use without
    seeded: bool = True  # whether the seed can change its output
    stands: bool = False  # whether its results are kept through a small addition of reviews
    bulky: bool = False  # whether it takes so much memory that idle workers make way, and on a large file all stages

    @property
    def upstream(self) -> tuple[str, ...]:
        return (*self.needs, *self.uses)


_TEXT = ("screening", "tokens")
_TASTES = ("sentiment", "food")
_PROFILES = (*_TASTES, "themes", "topics", "personality")

STAGES = {
    stage.name: stage
    for stage in (
        Stage(
            name="screening",
            title="Screening for fakes",
            settings=("screening", "split", "split_column", "test_share"),
            edits=("restored",),
        ),
        Stage(name="tokens", title="Splitting the text", version=3, reads=("text/breaks.toml",), seeded=False),
        Stage(name="reader", title="Reading the reviews", reads=("reader",), needs=("tokens",), seeded=False),
        Stage(
            name="search",
            title="Indexing for questions",
            reads=("text/lang",),
            needs=("tokens", "reader"),
            seeded=False,
        ),
        Stage(
            name="themes",
            title="Themes and points",
            version=3,
            needs=("tokens", "reader"),
            uses=("search",),
            corrections=("theme", "lexicon", "review_point"),
            seeded=False,
        ),
        Stage(
            name="totals",
            title="Counting the points",
            version=3,
            needs=("screening", "tokens", "reader", "themes"),
            follows=("themes",),
            seeded=False,
        ),
        Stage(
            name="food",
            title="Dishes",
            version=3,
            reads=("text/lang",),
            needs=(*_TEXT, "reader"),
            settings=("food",),
            corrections=("dish",),
        ),
        Stage(
            name="sentiment",
            title="Sentiment",
            version=2,
            reads=("text/lang",),
            needs=(*_TEXT, "reader"),
            settings=("sentiment",),
            corrections=("lexicon",),
        ),
        Stage(
            name="personality",
            title="Personality",
            version=2,
            reads=("personality",),
            needs=_TEXT,
            settings=("personality",),
        ),
        Stage(
            name="personas", title="Personas", version=2, needs=("screening",), uses=_TASTES, settings=("recommenders",)
        ),
        Stage(
            name="drivers",
            title="What moves the stars",
            version=3,
            needs=(*_TEXT, "reader", "themes"),
            follows=("themes",),
        ),
        Stage(
            name="topics",
            title="Topics",
            reads=("topics", "text/lang"),
            needs=_TEXT,
            uses=("reader", "food"),
            settings=("topics",),
        ),
        Stage(
            name="tuning",
            title="Tuning the recommenders",
            version=2,
            needs=("screening",),
            uses=_PROFILES,
            settings=("recommenders", "full_comparison", "tuning_trials", "tuning_search"),
            edits=("topic_use",),
            only_with="tuning_trials",
            stands=True,
        ),
        Stage(
            name="recommenders",
            title="Recommenders",
            version=5,
            needs=("screening",),
            uses=(*_PROFILES, "tuning"),
            settings=("recommenders", "full_comparison"),
            edits=("topic_use",),
            stands=True,
            bulky=True,
        ),
        Stage(
            name="evaluation",
            title="Comparing the recommenders",
            version=5,
            needs=("screening",),
            off_with=("recommenders",),
            uses=(*_PROFILES, "tuning"),
            settings=("recommenders", "full_comparison"),
            edits=("topic_use",),
            stands=True,
        ),
        Stage(name="explain", title="Explanations", needs=("screening", "recommenders"), stands=True),
        Stage(
            name="ablation",
            title="Trying every group of features",
            needs=("screening", "evaluation"),
            uses=(*_PROFILES, "tuning"),
            settings=("recommenders", "full_comparison"),
            edits=("topic_use",),
            only_with="full_ablation",
            stands=True,
        ),
        Stage(
            name="repeats",
            title="Repeating with other seeds",
            needs=("screening", "evaluation"),
            uses=(*_PROFILES, "tuning"),
            settings=("recommenders", "full_comparison", "repeats"),
            edits=("topic_use",),
            only_with="repeats",
            stands=True,
        ),
        Stage(
            name="topic_search",
            title="Comparing numbers of topics",
            reads=("topics", "text/lang"),
            needs=_TEXT,
            uses=("reader", "food"),
            settings=("topics", "topic_search"),
            ignores=("topics.n_topics",),
            only_with="topic_search",
            stands=True,
        ),
        Stage(
            name="persona_search",
            title="Comparing numbers of personas",
            needs=("screening", "personas"),
            settings=("recommenders",),
            only_with="persona_search",
            stands=True,
        ),
        Stage(
            name="sentiment_study",
            title="Studying the sentiment hybrid",
            needs=("screening", "sentiment"),
            uses=("food",),
            settings=("recommenders",),
            only_with="sentiment_study",
            stands=True,
        ),
    )
}


def folders_read(stage: Stage) -> set[str]:
    """Its own `reads` and those of the stages before it: a model fitted on their output is stale once they change."""
    return set(stage.reads).union(*(folders_read(STAGES[name]) for name in stage.upstream))
