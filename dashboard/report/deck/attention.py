"""The slides on incidents, and on whether actions worked."""

import math

import pandas as pd

from dashboard.charts.style import ACCENT, BAD
from dashboard.report import sentences
from dashboard.report.deck.canvas import BODY, GREY, Deck, Paragraph, Row, Run
from dashboard.report.deck.parts import LIGHT, LONG_ROWS, NAME, quoted
from dashboard.report.edition import Edition
from dashboard.report.quotes import line, quotes
from dashboard.wording import actions
from engine.insights.inbox.lists import incident_quotes


def incidents(slides: Deck, edition: Edition) -> str | None:
    found, scope = edition.incidents
    if found.empty:
        return f"No incident was clearly reported, {scope.dates}." if edition.source.has("points") else None
    shown = found.head(LONG_ROWS)
    said = quotes(edition.source, incident_quotes(edition.source, shown), 135)
    rows: list[Row] = [
        [
            [Run(each.label, True, BAD)],
            line(edition.label(each.venue_id), NAME),
            quoted(quote),
            sentences.status(each, 55),
        ]
        for each, quote in zip(shown.itertuples(), said, strict=True)
    ]
    note = f"As guests report them, whatever their stars, {scope.dates}."
    note += f" The gravest {len(shown)}." if len(shown) < len(found) else ""
    first = shown.iloc[0]
    where = "" if edition.scope.venue_id else f" at {line(edition.label(first['venue_id']), 30)}"
    title = f"{sentences.incidents_headline(found)}{'. First' * (len(found) > 1)}: {first['label'].lower()}{where}"
    slide = slides.slide(title, note)
    slide.table(
        BODY,
        {"Incident": 1.9, "Restaurant": 2.2, "The guest's words": 6, "Status": 1.9},
        rows,
        size=18 if len(rows) < 4 else 14,
    )
    return None


def verdicts(slides: Deck, edition: Edition) -> str | None:
    if not (found := edition.verdicts):
        return "No action is on record, so none could be judged." if edition.source.has("points") else None
    shown, alone = found[:3], len(found) == 1
    names = [line(edition.label(each.action.venue_id), NAME) for each in shown]
    sides = {f"{place}. {each.action.label}": each.own for place, each in enumerate(shown, 1)}
    worked = sum(each.effect.outcome == "worked" for each in found)
    title = f"{worked:,} of {len(found):,} actions worked" if worked else "No action is proven to have worked"
    if alone:
        title = f"{actions.headline(shown[0])}: “{shown[0].action.label}” at {names[0]}"
        sides = {names[0]: shown[0].own} | ({"Elsewhere": shown[0].others} if shown[0].others.before.reviews else {})
    note = "The share of reviews that make the complaint, before and after each action."
    slide = slides.slide(title, note + f" The latest {len(shown)}." * (len(shown) < len(found)))
    left, right = BODY.split(0.42)
    shares = [
        [each.share if each.reviews else math.nan for each in (side.before, side.after)] for side in sides.values()
    ]
    slide.bars(left, pd.DataFrame(shares, list(sides), ["Before", "After"]), [LIGHT, ACCENT], number="0%")
    paragraphs, size = [], 18 if alone else 15
    for place, (each, name) in enumerate(zip(shown, names, strict=True), 1):
        lead = "" if alone else f"{place}. {name}: "
        paragraphs += [
            Paragraph([Run(lead + sentences.action_taken(each, 70), True)], size + 1, 18),
            Paragraph([Run(sentences.action_result(each))], size, size - 12),
            *[Paragraph([Run(actions.reasoning(each))], size, size - 12)] * (len(shown) < 3),
            Paragraph([Run(actions.dates(each), colour=GREY)], size - 3, size - 12),
        ]
    slide.text(right, paragraphs)
    return None
