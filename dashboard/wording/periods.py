"""A period's stars against earlier ones, in plain sentences. Not Markdown."""

from collections.abc import Sequence

from dashboard.wording import counted
from engine.insights.restaurants.earlier import Earlier
from engine.insights.restaurants.ratings import Totals


def stars_headline(now: Totals, earlier: Sequence[Earlier]) -> str:
    """It says that they rose or fell only beyond chance, and that they did not only if there were enough to tell."""
    if not now.rated:
        return counted(now.reviews, "review") if now.reviews else "No reviews"
    tested = [each for each in earlier if each.side is not None]
    for each in tested:
        if each.side:
            moved = "rose" if each.side > 0 else "fell"
            return f"Stars {moved} to {now.rating:.2f}, from {each.totals.rating:.2f} {_when(each)}"
    if not tested:
        return f"Guests gave {now.rating:.2f} stars in {counted(now.rated, 'rating')}"
    return f"Guests gave {now.rating:.2f} stars, with no clear change from {' or '.join(each.name for each in tested)}"


def reviews_and_stars(totals: Totals) -> str:
    return counted(totals.reviews, "review") + (f", {totals.rating:.2f} stars" if totals.rated else "")


def _when(earlier: Earlier) -> str:
    return f"in {earlier.name}" if earlier.name.startswith("the") else earlier.name
