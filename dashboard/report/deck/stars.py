"""The slides on the stars: the headline, the league, and who moved."""

import math
from collections.abc import Mapping, Sequence

import pandas as pd

from dashboard.charts.style import ACCENT, BAD, GOOD, MUTED
from dashboard.report import sentences
from dashboard.report.deck.canvas import BODY, BREAK, GREY, Box, Deck, Paragraph, Row, Run
from dashboard.report.deck.parts import LIGHT, NAME, ROWS, capital, quoted
from dashboard.report.edition import Edition
from dashboard.report.quotes import line, quotes
from dashboard.report.trend import period_name
from dashboard.wording import counted
from dashboard.wording.periods import stars_headline
from engine.insights.findings.moves import describe_move, headline_of_move, move_quote
from engine.insights.restaurants.venues import league

_STARTS = {"week": "W-MON", "month": "MS", "quarter": "QS", "year": "YS"}


def headline(slides: Deck, edition: Edition) -> None:
    note = f"{capital(line(edition.subject, NAME))}, {edition.scope.dates}. Unhappy is 2 stars or fewer."
    slide = slides.slide(stars_headline(edition.totals, edition.earlier), note)
    columns = sentences.side_by_side(edition)
    width = BODY.width / max(len(columns), 3)
    for place, (name, dates, totals) in enumerate(columns):
        figures = sentences.figures(totals)
        large = f"{figures['Average stars']} ★" if totals.rated else figures["Reviews"]
        small = counted(totals.reviews, "review") + f", {figures['Unhappy']} unhappy" * bool(totals.rated)
        card = [
            Paragraph([Run(name, True)], 16),
            Paragraph([Run(large, True, GREY if place else ACCENT)], 36),
            Paragraph([Run(small), BREAK, Run(dates, colour=GREY)], 13),
        ]
        slide.text(Box(BODY.left + place * width, BODY.top, width - 0.1, 1.5), card)
    periods, grain = edition.over_time(edition.scope)
    if len(periods) > 1:
        stars = periods.set_index("period")[["rating"]].set_axis([f"Stars per {grain}"], axis=1)
        if edition.others.rated:
            stars["The other restaurants"] = edition.over_time(edition.scope.rest)[0].set_index("period")["rating"]
        stars = stars.asfreq(_STARTS[grain])  # a step without ratings is a gap
        stars.index = pd.Index([period_name(start, grain) for start in stars.index])
        below = BODY._replace(top=BODY.top + 1.65, height=BODY.height - 1.65)
        slide.lines(below, stars, [ACCENT, MUTED], between=(min(math.floor(stars.min(axis=None)), 4), 5))


def league_table(slides: Deck, edition: Edition) -> None:
    venues = league(edition.source, edition.scope).dropna(subset="rating").set_index("venue_id")
    venues = venues.sort_values("estimate", ascending=False, kind="stable")
    if len(venues) < 2:
        return
    above, below = (venues[venues["side"] == side]["label"].tolist() for side in (1, -1))
    lower = ("below", "below") if above else ("is rated below the rest", "are rated below the rest")
    title = _who({("is rated above the rest", "are rated above the rest"): above, lower: below})
    title = title or "No restaurant is rated clearly above or below the rest"
    cut = f"The best and the lowest of {len(venues):,}. " if len(venues) > ROWS else ""
    venues = pd.concat([venues.head(ROWS // 2), venues.tail(ROWS // 2)]) if cut else venues
    note = f"{cut}{capital(edition.scope.dates)}. Bars are fair ratings, in colour if beyond chance."
    slide, (left, right) = slides.slide(title, note), BODY.split(0.42)
    colours = [{1: GOOD, -1: BAD}.get(side, MUTED) for side in venues["side"]]
    slide.bars(
        left,
        venues.set_index("label")[["estimate"]].set_axis(["Fair rating"], axis=1),
        colours,
        number="0.00",
        most=5.5,
    )
    columns = {"This period": venues}
    for each in edition.earlier:
        then = league(edition.source, edition.scope.during(each.period)).set_index("venue_id")
        columns[each.name.capitalize()] = then.reindex(venues.index)
    rows: list[Row] = [
        [line(label, NAME), *(_stars_of(table.loc[venue_id]) for table in columns.values())]
        for venue_id, label in venues["label"].items()
    ]
    slide.table(right, {"Average stars (ratings)": 1.8} | dict.fromkeys(columns, 1.1), rows)


def _stars_of(venue: pd.Series) -> list[Run]:
    if pd.isna(venue["rating"]):
        return [Run("–", colour=GREY)]
    return [Run(f"{venue['rating']:.2f}"), Run(f" ({venue['rated']:,.0f})", colour=GREY)]


def changes(slides: Deck, edition: Edition) -> str | None:
    if not (moves := edition.moves):
        compared = edition.changes and edition.changes.compared and not edition.scope.venue_id
        return "No restaurant changed by more than chance explains." if compared else None
    worse, better = [move for move in moves if move["worse"]], [move for move in moves[::-1] if not move["worse"]]
    shown, paragraphs = (worse[: 2 if better else 3] + better)[:3], []
    size = 18 if len(shown) < 3 else 14
    for move in shown:
        what = line(headline_of_move(move, line(edition.label(move["venue_id"]), NAME)), 70)
        said = quotes(edition.source, move_quote(edition.source, move), 125)[:1]
        paragraphs += [
            Paragraph([Run(what, True, BAD if move["worse"] else GOOD)], size + 2, size),
            Paragraph([Run(line(describe_move(move).removesuffix(f" That is {move['periods']}.")))], size),
            *(Paragraph(quoted(quote), size, 4) for quote in said),
        ]
    slipped, improved = ([edition.label(move["venue_id"]) for move in some] for some in (worse, better))
    title = _who({("slipped", "slipped"): slipped, ("improved", "improved"): improved})
    note = f"Beyond chance, {moves[0]['periods']}." + f" The largest {len(shown)}." * (len(shown) < len(moves))
    slide, (left, right) = slides.slide(title if len(moves) > 1 else what, note), BODY.split(0.38)
    by_stars, table = all(move["stars_moved"] for move in shown), pd.DataFrame(shown)
    table = table.set_index(table["venue_id"].map(edition.label))
    if by_stars or table["faulted_after"].isna().any():
        stars = table[["before", "after"]].set_axis(["Stars before", "Stars now"], axis=1).dropna()
        slide.bars(left, stars, [LIGHT, ACCENT], number="0.00", most=5.8)
    else:
        shares = table[["faulted_before", "faulted_after"]].set_axis(["Complained before", "Complain now"], axis=1)
        slide.bars(left, shares, [LIGHT, ACCENT], number="0%")
    slide.text(right, paragraphs)
    return None


def _who(groups: Mapping[tuple[str, str], Sequence[str]]) -> str:
    """Each group of restaurants, by name if it is one, with what is said of one or of several."""
    said = [
        f"{line(names[0], 28)} {of_one}" if len(names) == 1 else f"{len(names):,} restaurants {of_several}"
        for (of_one, of_several), names in groups.items()
        if names
    ]
    return ", and ".join(said)
