"""The order of the slides. One with nothing to say is left out, and returns what the last slide says in its place."""

from collections.abc import Callable, Sequence

from dashboard.report import sentences
from dashboard.report.deck import attention, points, stars
from dashboard.report.deck.canvas import BODY, GREY, Deck, Paragraph, Run
from dashboard.report.deck.parts import capital
from dashboard.report.edition import Edition


def deck(edition: Edition) -> bytes:
    edition.require_reviews()
    alone = edition.scope.venue_id
    about = "What guests said" + ("" if alone else f" of {edition.subject}")
    slides = Deck(
        edition.subject if alone else edition.source.name, [about, capital(edition.scope.dates), *edition.caveats]
    )
    parts: list[Callable[[Deck, Edition], str | None]] = [
        stars.headline,
        stars.league_table,
        stars.changes,
        attention.incidents,
        points.biggest_problems,
        points.each_problem if alone else points.each_restaurant,
        points.praise,
        points.named_staff,
        points.dishes,
        attention.verdicts,
    ]
    _summary(slides, [absent for part in parts if (absent := part(slides, edition))])
    return slides.saved()


def _summary(slides: Deck, absent: Sequence[str]) -> None:
    said = [Paragraph([Run(title)], 18 if len(slides.titles) < 11 else 16, 6) for title in slides.titles]
    said += [Paragraph([Run(" ".join(absent), colour=GREY)], 15, 12)] * bool(absent)
    said.append(Paragraph([Run(f"{sentences.METHOD} Made with Aftertaste.", colour=GREY)], 12, 12))
    slides.slide("In short", "What each slide found.").text(BODY, said)
