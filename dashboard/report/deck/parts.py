"""What the slides share."""

from dashboard.report.deck.canvas import BREAK, GREY, Run
from dashboard.report.edition import Edition
from dashboard.report.quotes import Quote

LIGHT = "#B9B1C4"
ROWS, LONG_ROWS = 8, 6  # of one line, and of a quote
NAME = 40  # characters of a restaurant's name


def quoted(quote: Quote, among: Edition | None = None) -> list[Run]:
    """`among` several restaurants, it names its own. A clause that is most of the quote is not set in bold."""
    facts = ", ".join(filter(None, [quote.venue if among and not among.scope.venue_id else "", quote.facts]))
    marked = Run(quote.marked, bold=len(quote.marked) < len(quote.before + quote.after) * 2)
    return [Run(f"“{quote.before}"), marked, Run(f"{quote.after}”"), BREAK, Run(facts, colour=GREY)]


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
