"""Statistics of the personality profiles. A score runs from 0 to 1, and 0.5 is the file's average."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from engine.columns import CUISINE, USER_ID, VENUE_ID
from engine.errors import UserError
from engine.insights.chance import discoveries, sides_of_ranges
from engine.insights.restaurants.venues import venue_labels
from engine.personality.pseudonyms import pseudonym
from engine.personality.traits import POLES, TRAITS
from engine.source import Source

Level = Literal["reviewer", "venue"]

MIN_PEERS = 5
CHANCE_SHARE = 0.05  # of 95% intervals that miss the average by luck alone
DEPENDABLE, ROUGH = 0.7, 0.4  # split-half reliability. Under the second, a score is mostly noise

_TABLES = {"reviewer": "user_personality", "venue": "venue_personality"}
_SCORED = f"{TRAITS[0]} IS NOT NULL"
_BINS = 41
_QUOTE_WORDS = 30


class Coverage(NamedTuple):
    """How much of the file has a profile."""

    reviews: int  # with text
    english_reviews: int
    reviewers: int
    scored_reviewers: int
    venues: int
    scored_venues: int
    min_words: int
    has_ratings: bool


class Standing(NamedTuple):
    """A venue against its peers. `traits` is indexed by trait.

    Its columns: `score` from `low` to `high`; the peers' `typical` score and their middle 80%, `peers_low` to
    `peers_high`; the share of peers that it is `above`; and `side`, 1 or -1 beyond chance from `typical`, but 0
    for a trait that is not among the `reliable_traits`.
    """

    traits: pd.DataFrame
    fans: int
    peers: int
    cuisine: str | None  # what the peers share, if they are not simply all the other venues


def coverage(source: Source) -> Coverage:
    figures = source.query(
        f"""
        SELECT count(text), count(p.row), count(DISTINCT user_id),
            (SELECT count(*) FROM user_personality WHERE {_SCORED}), count(DISTINCT venue_id),
            (SELECT count(*) FROM venue_personality WHERE {_SCORED}),
            (SELECT max(min_words) FROM personality_reliability), count(rating)
        FROM kept LEFT JOIN review_personality p USING (row)
        """
    ).iloc[0]
    return Coverage._make([*map(int, figures.iloc[:-1]), bool(figures.iloc[-1])])


def distributions(source: Source, level: Level, traits: Sequence[str]) -> pd.DataFrame:
    """Histograms on common bins around 0.5: `trait`, the bin's middle `score`, and the `profiles` in it."""
    scores = source.query(f"SELECT {', '.join(map(_column, traits))} FROM {_TABLES[level]} WHERE {_SCORED}")
    reach = max(np.abs(scores.to_numpy() - 0.5).max(initial=0), 0.01) * 1.05
    edges = np.linspace(0.5 - reach, 0.5 + reach, _BINS + 1)
    middles = (edges[1:] + edges[:-1]) / 2
    return pd.concat(
        pd.DataFrame({"trait": trait, "score": middles, "profiles": np.histogram(scores[trait], edges)[0]})
        for trait in traits
    )


def clear_shares(source: Source, level: Level) -> pd.Series:
    """By reliable trait, the share of profiles whose interval leaves out the average; the largest first."""
    clear = (f"avg(({trait}_low > 0.5 OR {trait}_high < 0.5)::INT) AS {trait}" for trait in _traits_of(level))
    shares = source.query(f"SELECT {', '.join(clear)} FROM {_TABLES[level]} WHERE {_SCORED}").iloc[0]
    if (reliable := reliable_traits(source, level)) is not None:
        shares = shares[shares.index.isin(reliable)]
    return shares.fillna(0).sort_values(ascending=False, kind="stable")


def spread_beyond_chance(shares: pd.Series, profiles: int) -> bool:
    """Whether any of these `clear_shares` is more than luck gives among so many profiles."""
    return bool(discoveries(bdtrc((shares * profiles).round().astype(int) - 1, profiles, CHANCE_SHARE)).any())


def venue_profiles(source: Source) -> pd.DataFrame:
    """The scored venues by id, with their `label` and `cuisine`."""
    venues = source.query(
        f"SELECT p.*, v.cuisine FROM venue_personality p JOIN venues v USING (venue_id) WHERE {_SCORED} ORDER BY 1"
    )
    return venues.assign(label=venues[VENUE_ID].map(venue_labels(source))).set_index(VENUE_ID)


def venue_against_peers(source: Source, venue_id: str) -> Standing | None:
    """Peers share its cuisine if enough do. None if the venue, or every other one, has no profile."""
    venues = venue_profiles(source)
    if venue_id not in venues.index or len(venues) < 2:
        return None
    venue, peers = venues.loc[venue_id], venues.drop(index=venue_id)
    alike = peers[peers[CUISINE] == venue[CUISINE]]
    cuisine = str(venue[CUISINE]) if len(alike) >= MIN_PEERS else None
    scores = (alike if cuisine else peers)[list(POLES)]
    traits = intervals_of(venue, list(POLES))
    traits = traits.assign(
        typical=scores.median(),
        peers_low=scores.quantile(0.1),
        peers_high=scores.quantile(0.9),
        above=scores.lt(traits["score"]).mean(),
    )
    traits["side"] = sides_of_ranges(traits["score"] - traits["typical"], traits["low"], traits["high"])
    if (reliable := reliable_traits(source, "venue")) is not None:
        traits["side"] *= traits.index.isin(reliable)
    return Standing(traits, int(venue["fans"]), len(scores), cuisine)


def venue_map(source: Source) -> tuple[pd.DataFrame, list[str]]:
    """The venues at `x` and `y`, their first two principal components; and the trait that each rises with most."""
    venues = venue_profiles(source)
    leanings = venues[list(TRAITS)].to_numpy(float)
    leanings = leanings - leanings.mean(axis=0)
    axes = np.linalg.eigh(leanings.T @ leanings)[1][:, [-1, -2]]
    across = int(np.abs(axes[:, 0]).argmax())
    upward = int(np.where(np.arange(len(TRAITS)) == across, -1, np.abs(axes[:, 1])).argmax())
    x, y = (leanings @ (axes * np.where(axes[[across, upward], [0, 1]] < 0, -1, 1))).T
    return venues[["label", "fans", CUISINE]].assign(x=x, y=y), [TRAITS[across], TRAITS[upward]]


def most_alike(source: Source, venue_id: str, *, limit: int = 5) -> pd.DataFrame:
    """The venues nearest to a scored one over the nine traits, with their `distance`."""
    venues = venue_profiles(source)
    scores = venues[list(TRAITS)]
    distance = np.sqrt(((scores - scores.loc[venue_id]) ** 2).sum(axis=1))
    return (
        venues[["label", CUISINE, "fans"]].assign(distance=distance).drop(index=venue_id).nsmallest(limit, "distance")
    )


def frequent_reviewers(source: Source, *, limit: int = 500) -> pd.Series:
    """The ids of the scored reviewers who wrote most, by pseudonym."""
    ids = source.query(f"SELECT user_id FROM user_personality WHERE {_SCORED} ORDER BY words DESC, 1 LIMIT $n", n=limit)
    named = ids[USER_ID].set_axis(ids[USER_ID].map(pseudonym))
    return named[~named.index.duplicated()]


def reviewer_profile(source: Source, user_id: str) -> tuple[pd.DataFrame, int, int]:
    """By trait, `score` from `low` to `high`; then the reviews and the words behind it."""
    reviewer = source.query("SELECT * FROM user_personality WHERE user_id = $user", user=user_id).iloc[0]
    return intervals_of(reviewer, TRAITS), int(reviewer["reviews"]), int(reviewer["words"])


def pushing_phrases(source: Source, trait: str, *, paired: bool, limit: int = 10) -> pd.DataFrame:
    """The single words, or the pairs, that do most to move a trait each way here: `phrase`, `reviews`, `push`."""
    return source.query(
        f"""
        SELECT phrase, reviews, {_column(trait)} AS push FROM personality_phrases
        WHERE contains(phrase, ' ') = $paired AND push <> 0
        QUALIFY row_number() OVER (PARTITION BY push > 0 ORDER BY abs(push) * sqrt(reviews) DESC, phrase) <= $n
        ORDER BY push DESC
        """,
        paired=paired,
        n=limit,
    )


def leaning_reviews(source: Source, trait: str, *, high: bool, limit: int = 3) -> pd.DataFrame:
    """The `row` of the reviews, long enough to read a voice in, that lean furthest to one side of a trait."""
    return source.query(
        f"""
        SELECT row FROM review_personality SEMI JOIN kept USING (row) WHERE $sign * {_column(trait)} > 0
        ORDER BY words >= $least DESC, abs({trait}) * sqrt(least(words, 3 * $least)) DESC, row LIMIT $n
        """,
        sign=1 if high else -1,
        least=_QUOTE_WORDS,
        n=limit,
    )


def reliability(source: Source, level: Level) -> pd.DataFrame:
    """Split-half `reliability` from `low` to `high` by `trait`; empty if too few profiles could be halved."""
    return source.query(
        "SELECT * FROM personality_reliability WHERE level = $level AND reliability IS NOT NULL", level=level
    )


def reliable_traits(source: Source, level: Level) -> list[str] | None:
    """The traits that a sentence may speak of: none where profiles are mostly noise. None if that is not known."""
    found = reliability(source, level)
    if found.empty:
        return None
    return found["trait"][found["reliability"] >= ROUGH].tolist() if found["reliability"].median() >= ROUGH else []


def match_effect(source: Source) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The two tables of `engine.personality.congruence.Congruence`."""
    return source.table("personality_match"), source.table("personality_match_steps")


def match_side(effect: pd.DataFrame) -> int:
    """1 or -1 if a match goes with more or fewer stars beyond chance, from the first table of `match_effect`."""
    return int(sides_of_ranges(effect["stars"], effect["low"], effect["high"]).sum())


def _traits_of(level: Level) -> Sequence[str]:
    return TRAITS if level == "reviewer" else tuple(POLES)


def _column(trait: str) -> str:
    """SQL cannot bind a column's name, so it must be a trait's."""
    if trait not in POLES:
        raise UserError(f"There is no trait “{trait}”.")
    return trait


def intervals_of(profile: pd.Series, traits: Sequence[str]) -> pd.DataFrame:
    """A row of a table of profiles, by trait: `score` from `low` to `high`."""
    rows = [[profile[trait + suffix] for suffix in ("", "_low", "_high")] for trait in traits]
    return pd.DataFrame(rows, list(traits), ["score", "low", "high"], float)
