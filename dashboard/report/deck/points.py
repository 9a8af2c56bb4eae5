"""The slides on what guests fault and praise: problems, staff and dishes."""

from collections.abc import Sequence
from itertools import compress

import pandas as pd

from dashboard.charts.style import BAD, GOOD, MUTED
from dashboard.report import sentences
from dashboard.report.deck.canvas import BODY, BREAK, GREY, Deck, Paragraph, Row, Run
from dashboard.report.deck.parts import LIGHT, LONG_ROWS, NAME, ROWS, capital, quoted
from dashboard.report.edition import Edition
from dashboard.report.quotes import line, quotes
from dashboard.wording import counted, problems
from engine.insights.dishes import mentions
from engine.insights.problems import ranking
from engine.insights.problems.history import history
from engine.insights.problems.particulars import particulars
from engine.insights.problems.quotes import quotes_for
from engine.insights.problems.shares import PointShare
from engine.insights.problems.staff import staff
from engine.insights.restaurants.earlier import BEFORE, YEAR_EARLIER, earlier_periods
from engine.insights.reviews.search import Search, clearest

_POINTS, _DISHES = 5, 4
_PALE, _SLATE = "#DDD8E3", "#5B6B7A"


def biggest_problems(slides: Deck, edition: Edition) -> str | None:
    if not (found := ranking.problems(edition.source, edition.judged, _POINTS)):
        return "No complaint recurs in enough reviews to name." if edition.source.has("points") else None
    lead = "Fix first" if edition.scope.venue_id and found[0].pressing else "The biggest problem"
    title = f"{lead}: {found[0].label.lower()}"
    _points(slides, edition, found, title, BAD, "Recent and unhappy reviews weigh most in the order.")
    return None


def praise(slides: Deck, edition: Edition) -> None:
    if found := ranking.loved_for(edition.source, edition.judged, _POINTS):
        first = found[0].label.lower()
        title = f"Praised more than elsewhere: {first}" if found[0].side > 0 else f"Loved for: {first}"
        _points(slides, edition, found, title, GOOD, "")


def _points(slides: Deck, edition: Edition, found: Sequence[PointShare], title: str, colour: str, order: str) -> None:
    note = f"The share of {counted(found[0].read, 'review')} with words, {edition.judged.dates}. {order}"
    slide, (left, right) = slides.slide(title, note), BODY.split(0.47)
    before = capital(next(iter(earlier_periods(edition.judged.period)), BEFORE))
    shares = pd.DataFrame(
        [(each.share, each.before, edition.year_earlier.get(each.point), each.usual) for each in found],
        index=[each.label for each in found],
        columns=["This period", before, capital(YEAR_EARLIER), "Elsewhere"],
        dtype=float,
    )
    known = shares.notna().any().tolist()
    colours = list(compress((colour, LIGHT, _PALE, _SLATE), known))
    slide.bars(left, shares.loc[:, known], colours, number="[=0]0%;[<0.0095]0.0%;0%")
    first, paragraphs = found[: ranking.SHOWN], []
    for each, marks in zip(first, quotes_for(edition.source, first, 1), strict=True):
        paragraphs += [
            Paragraph([Run(each.label, True, colour)], 18, 18),
            Paragraph([Run(sentences.point_in_full(edition, each))], 15),
            *(Paragraph(quoted(quote, edition), 15, 4) for quote in quotes(edition.source, marks, 125)),
        ]
    slide.text(right, paragraphs)


def each_problem(slides: Deck, edition: Edition) -> None:
    found = ranking.problems(edition.source, edition.judged)
    for each, marks in zip(found, quotes_for(edition.source, found, 4), strict=True):
        steps = history(edition.source, each)
        note = f"{edition.judged.dates}. {problems.last_seen(each)} {problems.their_stars(each)}"
        note += " The bars are its share over time." * bool(len(steps))
        slide, (left, right) = (
            slides.slide(f"{each.label}: {problems.how_many(each)}", capital(note)),
            BODY.split(0.42),
        )
        if len(steps):
            names = [f"To {period.last:%b %Y}" for period in steps["period"]]
            slide.bars(left, pd.DataFrame({"Share": steps["share"].tolist()}, names), [BAD], number="0%")
        paragraphs = [Paragraph(quoted(quote), 17, 12) for quote in quotes(edition.source, marks, 135)]
        if named := problems.named(particulars(edition.source, each)):
            paragraphs.append(Paragraph([Run(line(f"Named with it: {named}", 120), True)], 15, 12))
        slide.text(right if len(steps) else BODY, paragraphs)


def each_restaurant(slides: Deck, edition: Edition) -> None:
    """Each one's first problem, as on its own page."""
    firsts = ranking.firsts(edition.filtered).dropna(subset="problem").join(edition.venues[["active"]])
    firsts = firsts[edition.scope.holds(firsts.index.to_series()) & firsts["active"]]
    if firsts.empty:
        return
    shown = firsts.loc[(firsts["problem_reviews"] / firsts["read"]).nlargest(LONG_ROWS).index]
    rows: list[Row] = []
    for venue_id, period in shown["period"].items():
        found = ranking.problems(edition.source, edition.at(venue_id).scope.during(period), 1)
        said = quotes(edition.source, quotes_for(edition.source, found, 1)[0], 110)
        dates = [BREAK, Run(found[0].scope.dates, colour=GREY)] * (period != edition.period)
        rows.append(
            [
                line(edition.label(venue_id), NAME),
                [Run(found[0].label, True, BAD)],
                [Run(problems.how_many(found[0])), *dates],
                [run for quote in said for run in quoted(quote)],
            ]
        )
    counts = firsts["problem_label"].value_counts()
    n_active = (edition.scope.holds(edition.venues.index.to_series()) & edition.venues["active"]).sum()
    title = f"“{counts.index[0]}” comes first at {counts.iloc[0]:,} of {n_active:,} restaurants"
    title = title if counts.iloc[0] > 1 else "No two restaurants have the same problem to fix first"
    if len(firsts) == 1:
        title = f"{line(edition.label(firsts.index[0]), NAME)} should fix first: {counts.index[0].lower()}"
    note = f"{capital(edition.scope.dates)}{'' if edition.chosen else ', or longer where reviews are few'}."
    note += f" The {len(shown)} where it comes up most." if len(shown) < len(firsts) else ""
    slides.slide(title, note).table(BODY, {"Restaurant": 2.2, "Fix first": 2.2, "How often": 2.7, "A guest": 5.4}, rows)


def named_staff(slides: Deck, edition: Edition) -> None:
    people = staff(edition.source, edition.judged).head(ROWS)
    if people.empty:
        return
    where = "" if edition.scope.venue_id else " at " + people["venue_id"].map(edition.label)
    counts = people.set_index(people["name"] + where)[["praised", "faulted"]].rename(columns=str.capitalize)
    title = f"Named most: {line(counts.index[0], NAME)}, {sentences.person_named(people.iloc[0])}"
    slide = slides.slide(title, f"Reviews that praise or fault a member of staff by name, {edition.judged.dates}.")
    some = counts.any()
    slide.bars(
        BODY, counts.loc[:, some], [each for each, has in zip((GOOD, BAD), some, strict=True) if has], number="0;;"
    )


def dishes(slides: Deck, edition: Edition) -> str | None:
    if edition.dishes is None:
        return None
    scored, scope = edition.dishes
    best, worst = mentions.ends(scored, limit=_DISHES)
    if worst.empty:
        return "Too few dishes are named often enough to rank them."
    loved, faulted = mentions.standouts(scored)
    if not scope.venue_id:  # among many, as the overview chooses them
        loved, faulted = mentions.favourite(scored), mentions.let_down(scored)
    named = {verb: dish["dish"] for verb, dish in (("love", loved), ("fault", faulted)) if dish is not None}
    title = ", and ".join(f"{verb} the {line(dish, 30)}" for verb, dish in named.items())
    note = f"The share of opinions that are praise, {scope.dates}. Green and orange differ from the rest beyond chance."
    slide = slides.slide(f"Guests {title}" if named else "No popular dish clearly stands out over these dates", note)
    left, right = BODY.split(0.55)
    shown = scored[scored["dish"].isin([*best["dish"], *worst["dish"], *named.values()])]
    shown = shown.sort_values("liked", ascending=False, kind="stable").set_index("dish", drop=False)
    names = [f"{line(dish.dish, 26)} ({dish.opinions:,})" for dish in shown.itertuples()]
    colours = [{"loved": GOOD, "disappointing": BAD}.get(verdict, MUTED) for verdict in shown["verdict"]]
    slide.bars(left, pd.DataFrame({"Liked it": shown["liked"].tolist()}, index=names), colours, number="0%", most=1.1)
    paragraphs = []
    for dish, tone in ((named.get("love", best["dish"].iloc[0]), 1), (named.get("fault", worst["dish"].iloc[0]), -1)):
        marks = clearest(edition.source, Search(scope=scope, dish=mentions.Selection(dish=dish), tone=tone))
        paragraphs.append(Paragraph([Run(f"{line(dish, 26)}: {sentences.dish_liked(shown.loc[dish])}", True)], 20, 28))
        paragraphs += [Paragraph(quoted(quote, edition), 17, 5) for quote in quotes(edition.source, marks, 160)]
    slide.text(right, paragraphs)
    return None
