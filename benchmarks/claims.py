"""How often each kind of claim appears in real reviews, and once whatever it is about has been shuffled.

    python benchmarks/claims.py ANALYSIS... [--shuffles 100] [--only guests personas]

A claim has one chance for each page that could make it: one in all, or one for each of the largest restaurants, dishes,
topics or themes. The text models and the drivers model are not fitted again. Personality profiles are, and so are the
personas, unless they themselves are shuffled.

Placebo actions are tried at real spikes of a complaint. With `--only actions`, nothing is shuffled.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd
from markdown_tables import print_table
from placebo_actions import placebo_rates

import engine
from engine.analysis.context import Context
from engine.analysis.stages import personas
from engine.clock import clock
from engine.columns import SUB_RATINGS
from engine.insights.dishes import mentions, trends
from engine.insights.explanations.cases import explain_many
from engine.insights.explanations.effects import point_effects
from engine.insights.personality import own_guests, profiles
from engine.insights.personas import audiences, planned
from engine.insights.personas.portraits import cards
from engine.insights.personas.structure import guests_form_groups
from engine.insights.problems import comparison, ranking, rivals
from engine.insights.problems.window import lately
from engine.insights.restaurants import changes, ratings
from engine.insights.restaurants.earlier import earlier
from engine.insights.restaurants.venues import league, venue_choices
from engine.insights.reviews import answers
from engine.insights.reviews.search import Search
from engine.insights.scope import ALL, Scope
from engine.insights.sentiment import themes
from engine.insights.topics import shares
from engine.personality.congruence import congruence
from engine.personality.other_guests import other_guest_profiles
from engine.personality.profiles import Profiles, find_fans, reviewer_profiles, venue_profiles
from engine.topics.groups import topic_groups

PAGES = 4  # restaurants, dishes, topics or themes tried in each shuffle
Claims = Iterator[tuple[str, object]]  # a kind, and whether it appeared


class Replaced(engine.Analysis):
    """An analysis with some tables read from other files, so that the text need not be analysed again."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        super().__init__(folder, read_only=True)
        self._scratch, self._replaced = scratch, dict[str, Path]()

    def put(self, table: str, frame: pd.DataFrame) -> None:
        self._replaced[table] = self._scratch / f"{table}.parquet"
        frame.to_parquet(self._replaced[table], index=False)

    def _table_paths(self) -> dict[str, Path]:
        paths = super()._table_paths() | self._replaced
        paths.pop("point_totals", None)  # they are of the reviews as they were
        return paths


class NewPersonas(Replaced):
    """With the personas found afresh in its reviews. It stands in for the stage's context."""

    fitted_through, write = 0, Replaced.put

    def __init__(self, source: Replaced) -> None:
        super().__init__(source.root, source._scratch)
        self._replaced, self.folder = dict(source._replaced), source._scratch
        personas.run(cast(Context, self))

    def fit(self, function: Callable[[Path], object], *_: object) -> Path:
        function(self.folder / "model")
        return self.folder / "model"

    def folder_of(self, stage: str) -> Path:
        return self.folder if stage == "personas" else super().folder_of(stage)

    def earlier_model(self) -> None:
        return None

    def progress(self, *_: object) -> None:
        pass


def venues(source: Replaced) -> list[str]:
    """From the most reviewed to one with few reviews."""
    ids = venue_choices(source).index
    return ids[np.unique(np.geomspace(1, max(len(ids) // 2, 1), PAGES).astype(int) - 1)].tolist()


def topics(source: Replaced) -> list[tuple[int, ...]]:
    return [group.topics for group in topic_groups(source)][::5][:PAGES]


def occasions(source: Replaced) -> list[Search]:
    """They stand for any question, since the shuffled reviews have no text to search."""
    return [Search(theme=theme) for theme in themes.tracked_questions(source)["theme"][:PAGES]]


def by_date(source: Replaced) -> Claims:
    for search in occasions(source):
        yield (
            "A question comes up more or less than a year ago",
            (found := answers.trend(source, search)) and found.side,
        )
    yield "A restaurant slipped or improved", len(changes.latest_changes(source).moves)
    if (now := clock(source)) and (quarters := now.compare(3)):
        yield "The same, over 3 months", len(changes.changes(source, quarters).moves)
    for days in (30, 7):
        if now and (periods := now.compare(days=days)):
            yield f"The same, over {days} days", len(changes.changes(source, periods).moves)
    yield "Stars rose or fell", (shift := changes.shift(source, ALL)) and shift.beyond_noise
    for scope in (ALL, Scope.of(venues(source)[0])) if now else ():
        found_earlier = earlier(source, scope.during(now.last(months=3)))
        yield "The same, against the quarter before or a year earlier", any(each.side for each in found_earlier)
    yield (
        "A dish is liked or named more or less",
        (moved := trends.movers(source, mentions.FOOD)) is not None and len(moved),
    )
    for venue_id in venues(source):
        found = ranking.problems(source, lately(source, Scope.of(venue_id)))
        yield "A problem is up, down or rarer lately", any(each.trend or each.eased for each in found)
    for topic in topics(source):
        periods = shares.effects(source, topic, "time")
        yield "Talk of a topic grew, fell or varies", shares.trend(periods) or shares.differ(periods)


def by_stars(source: Replaced) -> Claims:
    yield "An occasion comes with more or fewer stars", themes.tracked_questions(source)["side"].any()
    for search in occasions(source):
        yield "A question comes with more or fewer stars", (gap := answers.answer(source, search).gap) and gap.side
    for first, second in pairwise([Search(theme="service"), *occasions(source)]):
        yield "Two questions differ in stars", (gap := answers.contrast(source, first, second).gap) and gap.side
    if source.has("driver_shap"):
        sample = explain_many(source, "drivers")
        stars = source.query("SELECT row, rating FROM reviews").set_index("row")["rating"]
        sample = replace(sample, cases=sample.cases.assign(rating=sample.cases["row"].map(stars)))
        yield "A point is worth stars", len(point_effects(sample, sample))
    yield "A topic goes with high or low stars", shares.prevalence(source)["side"].any()
    if source.ran("personality") and len(match := congruence(*_with_fans(source), min_words=_min_words(source)).effect):
        yield "A personality match moves the stars", profiles.match_side(match)


def by_question(source: Replaced) -> Claims:
    for search in occasions(source):
        yield (
            "A question's reviews make a point more than usual",
            (answers.points_made(source, search)["side"] > 0).any(),
        )
    for first, second in pairwise(occasions(source)):
        yield "Two questions differ on a point", answers.contrast(source, first, second).points["side"].any()


def by_restaurant(source: Replaced) -> Claims:
    for search in occasions(source):
        yield "A question comes up more at a restaurant", (answers.by_venue(source, search)["side"] > 0).any()
    yield "A restaurant is rated above or below the others", league(source)["side"].any()
    some = venues(source)
    for venue_id in some:
        scope = lately(source, Scope.of(venue_id))
        found = [*ranking.problems(source, scope), *ranking.loved_for(source, scope)]
        yield "A point is more or less common than elsewhere", any(each.side for each in found)
        others = Scope(tuple(rivals.rivals(source, venue_id)), scope.period)
        yield "Rivals are ahead or behind on a point", len(rivals.differences(source, scope, others))
    cells = comparison.side_by_side(source, comparison.common_scope(source, some))
    yield "Restaurants side by side differ on a point", cells["side"].any()
    for theme in themes.theme_summary(source)["theme"][::3][:PAGES]:
        yield "A theme is faulted more or less at a restaurant", themes.theme_by_venue(source, theme)["side"].any()
    for dish in mentions.offered(source, mentions.FOOD, limit=PAGES):
        places = mentions.where_to_eat(source, replace(mentions.FOOD, dish=dish))
        yield "A dish is better or worse at a restaurant", (places["verdict"] != "").any()
    yield "A restaurant stands out for a topic", (shares.venue_shares(source)["side"] > 0).any()
    for topic in topics(source):
        levels = shares.effects(source, topic, "venue")
        yield "A topic comes up most in one group", shares.differ(levels) and (levels["side"] > 0).any()
    for venue_id in some:
        if len(parts := ratings.sub_ratings(source, Scope.of(venue_id))):
            yield "A separate rating differs from the others'", parts["side"].any()
    if source.ran("personality"):
        (reviews, fans), min_words = _with_fans(source), _min_words(source)
        _put_profiles(source, "venue_personality", "venue", venue_profiles(fans, min_words=min_words, seed=0))
        source.put(own_guests.TABLE, other_guest_profiles(reviews, min_words=min_words, seed=0))
        clear, n = profiles.clear_shares(source, "venue"), profiles.coverage(source).scored_venues
        yield "Restaurants differ in personality", profiles.spread_beyond_chance(clear, n)
        for venue_id in some:
            if standing := profiles.venue_against_peers(source, venue_id):
                yield "A restaurant's fans sound different", standing.traits["side"].any()
            if likeness := own_guests.venue_against_guests(source, venue_id):
                yield "A restaurant is like or unlike its guests", likeness.side
                yield "A restaurant differs from its guests on a trait", likeness.sides.any()


def by_guest(source: Replaced) -> Claims:
    if source.has("personas"):
        yield "Guests form groups", guests_form_groups(NewPersonas(source))
    if source.ran("personality"):
        scored = reviewer_profiles(_with_fans(source)[0], min_words=_min_words(source), seed=0)
        _put_profiles(source, "user_personality", "reviewer", scored)
        clear, n = profiles.clear_shares(source, "reviewer"), profiles.coverage(source).scored_reviewers
        yield "Reviewers differ in personality", profiles.spread_beyond_chance(clear, n)


def by_persona(source: Replaced) -> Claims:
    found = cards(source)
    yield "A persona has a favourite cuisine", any(card.cuisines for card in found)
    yield "A persona has a favourite place", any(card.venues for card in found)
    yield "A persona praises a dish more", any(card.dishes for card in found)
    yield "A persona writes more about a topic", any(card.topics for card in found)
    yield "A persona sounds different", any(card.personality for card in found)
    market = planned.market(source)
    for dish in mentions.offered(source, mentions.FOOD, limit=PAGES):
        alike, audience = planned.outlook(source, market, planned.Plan(dish))
        yield "Restaurants like a new one draw a persona", alike and audience["side"].any()


def by_verdict(source: Replaced) -> Claims:
    refitted = NewPersonas(source)
    for venue_id in venues(source):
        yield "A restaurant disappoints a persona", (audiences.verdicts(refitted, venue_id)["side"] < 0).any()


def by_audience(source: Replaced) -> Claims:
    refitted = NewPersonas(source)
    for venue_id in venues(source):
        yield "A restaurant draws a persona", audiences.audience(refitted, venue_id)["side"].any()


def with_strangers(reviews: pd.DataFrame, venue_ids: list[str], random: np.random.Generator) -> pd.DataFrame:
    """The regulars of these restaurants are drawn afresh from the others'. The rest of the town keeps its personas."""
    regular, chosen = reviews.duplicated("user_id", keep=False), reviews["venue_id"].isin(venue_ids)
    reviews.loc[regular & chosen, "user_id"] = random.choice(
        reviews["user_id"][regular & ~chosen], sum(regular & chosen)
    )
    return reviews


def by_dish(source: Replaced) -> Claims:
    yield "A dish is loved or disappoints", (mentions.scores(source, mentions.FOOD)["verdict"] != "").any()
    for venue_id in venues(source):
        yield (
            "The same, at one restaurant",
            (mentions.scores(source, mentions.FOOD.at(venue_id))["verdict"] != "").any(),
        )


def by_topic(source: Replaced) -> Claims:
    yield (
        "Two topics go together",
        shares.closest_pair(shares.correlations(source), shares.prevalence(source)["reviews"][0]),
    )


def _put_profiles(source: Replaced, table: str, level: str, scored: Profiles) -> None:
    reliability = scored.reliability.assign(level=level, min_words=_min_words(source))
    source.put(table, scored.table)
    source.put("personality_reliability", reliability)


def _min_words(source: Replaced) -> int:
    return profiles.coverage(source).min_words


def _with_fans(source: Replaced) -> tuple[pd.DataFrame, pd.DataFrame]:
    scored = source.query("SELECT * FROM review_personality JOIN kept USING (row) ORDER BY row")
    return scored, find_fans(scored, source.settings.personality, min_words=_min_words(source))


def shuffled(
    real: engine.Analysis, frame: pd.DataFrame, columns: list[str], random: np.random.Generator
) -> pd.DataFrame:
    """A review's lines move to another review together, or one with many lines would be drawn more often."""
    if columns == ["row"]:
        rows = real.query("SELECT row FROM reviews")["row"]
        return frame["row"].map(pd.Series(random.permutation(rows), rows)).to_frame()
    return frame[columns].sample(frac=1, random_state=random, ignore_index=True)


def rates(folder: Path, shuffles: int, only: list[str] | None) -> dict[tuple[str, str], tuple[str, str]]:
    """For each thing shuffled and kind of claim: how often it appears as the data is, and shuffled."""
    real = engine.open_analysis(folder, read_only=True)
    each_topic = [[name] for name in real.table("review_topics") if name != "row"] if real.ran("topics") else []
    nulls: dict[str, tuple[Callable[[Replaced], Claims], str, list[list[str]]]] = {  # columns in a list move together
        "dates": (by_date, "reviews", [["date", "date_precision"]]),
        "stars": (by_stars, "reviews", [["rating", *SUB_RATINGS]]),
        "restaurants": (by_restaurant, "reviews", [["venue_id"]]),
        "guests": (by_guest, "reviews", [["user_id"]]),
        "dishes": (by_dish, "dish_mentions", [["dish", "family", "role"]]),
        "questions": (by_question, "theme_mentions", [["row"]]),
        "topics": (by_topic, "review_topics", each_topic),
    }
    if guests_form_groups(real):
        nulls["personas"] = (by_persona, "guest_personas", [["persona"]])
        nulls["verdicts"] = (by_verdict, "reviews", [["rating"]])
        nulls["audiences"] = (by_audience, "reviews", [])
    found: dict[tuple[str, str], tuple[list[bool], list[bool]]] = defaultdict(lambda: ([], []))
    random = np.random.default_rng(0)
    for name, (claims, table, together) in nulls.items():
        if only and name not in only:
            continue
        frame = real.table(table)
        if table == "reviews":
            frame["text"] = frame["text"].str[:1]  # only its presence is read
        for shuffle in range(shuffles + 1):
            with tempfile.TemporaryDirectory() as scratch:
                source = Replaced(real.root, Path(scratch))
                if shuffle:
                    for columns in together:
                        frame[columns] = shuffled(real, frame, columns, random)
                    source.put(table, frame if together else with_strangers(frame.copy(), venues(source), random))
                for kind, appeared in claims(source):
                    found[name, kind][bool(shuffle)].append(bool(appeared))
    return {key: (f"{sum(true)} of {len(true)}", f"{np.mean(false):.1%}") for key, (true, false) in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("analyses", nargs="+", type=Path)
    parser.add_argument("--shuffles", type=int, default=100)
    parser.add_argument("--only", nargs="+", help="What to shuffle, as named in the table")
    arguments = parser.parse_args()
    for folder in arguments.analyses:
        if "actions" in (arguments.only or ["actions"]) and (placebos := placebo_rates(folder)):
            print_table(f"{folder.name}, actions that nobody took", placebos)
        if arguments.only == ["actions"]:
            continue
        rows: list[dict[str, object]] = [
            {"Shuffled": name, "Claim": kind, "Real data": real, "Shuffled data": shuffled}
            for (name, kind), (real, shuffled) in rates(folder, arguments.shuffles, arguments.only).items()
        ]
        print_table(f"{folder.name}, {arguments.shuffles} shuffles", rows)


if __name__ == "__main__":
    main()
