"""Whether an export belongs in an analysis, and is on the same rating scale as its earlier ones."""

import re
from collections import Counter
from dataclasses import replace
from math import hypot

import pandas as pd
import stopwordsiso

from engine.columns import LANGUAGE, RATING, SUB_RATINGS, TEXT, USER_ID
from engine.errors import UserError
from engine.ingest.dataset import Dataset
from engine.ingest.history.changes import Change
from engine.ingest.history.ledger import files_of
from engine.ingest.report import LayoutReport
from engine.ingest.sources import carried_scale, earlier_scale, same_source
from engine.ingest.values.ratings import LOWEST_STARS
from engine.ingest.values.strings import is_in
from engine.ingest.venue_keys import UNNAMED

_TEXTS_COMPARED = 2000
_ENOUGH_TEXTS, _ENOUGH_SHARED = 50, 3
_LIKE_WORDS = 0.15  # the cosine of two sets of reviews' word counts
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_]{3,}")


class Doubtful(UserError):
    """The export may be the wrong file, or misread. `doubts` are the reasons, as sentences."""

    def __init__(self, doubts: list[str]) -> None:
        self.doubts = doubts
        super().__init__(f"{' '.join(doubts)} Nothing was added. If it is right, add --anyway (anyway=True in Python).")


def on_earlier_scales(export: Dataset, earlier: list[LayoutReport]) -> Dataset:
    """The export with its ratings on its source's scale, if it was read without knowing that."""
    for layout in export.report.layouts:
        if (scale := carried_scale(layout, earlier)) and layout.rating_scale:
            if _rows_of(layout, export) is None or layout.zero_ratings or layout.rating_scale > scale:
                raise UserError(
                    f"{layout.files[0]} was read as out of {layout.rating_scale:g}, and earlier exports like it were "
                    f"out of {scale:g}. Read it with earlier=analysis.report, or give its rating_scale."
                )
            export = _rescaled(export, layout, scale)
    return export


def out_of_five(export: Dataset, change: Change) -> Dataset | None:
    """The export without the scale that it took over, if the reviews that it repeats show that its source left it."""
    own = export
    for layout in export.report.layouts:
        if layout.highest_rating and layout.highest_rating <= 5 < (layout.rating_scale or 0) and not agrees(change):
            own = _rescaled(own, layout, 5)
    return None if own is export or not change.addition.fields.get(RATING) else own


def agrees(change: Change) -> bool:
    """Whether the export repeats some reviews, and most of them with the stars that they had."""
    addition = change.addition
    shared = addition.updated + addition.already_there
    return shared >= _ENOUGH_SHARED and 2 * (addition.fields.get(RATING, 0) + addition.outdated) < shared


def _rescaled(export: Dataset, layout: LayoutReport, scale: float) -> Dataset:
    ratings, own = export.reviews[[RATING, *SUB_RATINGS]], _rows_of(layout, export)
    if own is None or not layout.rating_scale:
        return export
    rescaled = (ratings * layout.rating_scale / scale).clip(lower=LOWEST_STARS)
    layouts = [
        each.model_copy(update={"rating_scale": scale}) if each is layout else each for each in export.report.layouts
    ]
    report = export.report.model_copy(update={"layouts": layouts})
    return replace(export, reviews=export.reviews.assign(**ratings.mask(own, rescaled, axis=0)), report=report)


def doubts(change: Change, export: Dataset) -> list[str]:
    known = change.before.report.layouts
    found = [
        f"The ratings in {layout.files[0]} look like marks out of {layout.rating_scale:g}, and those of earlier "
        f"exports like it were read as out of {scale:g}. If either is wrong, read that file again with "
        "its scale."
        for layout in export.report.layouts
        if layout.highest_rating is not None
        and not agrees(change)
        and layout.rating_scale
        and (scale := earlier_scale(layout, known))
        and scale != layout.rating_scale
    ]
    if has_nothing_in_common(change, export) and (sign := _sign_of_a_stranger(change.before, export)):
        name = next(iter(files_of(export.report)), "This file")
        found.append(
            f"{name} may not belong here: it names none of this analysis' restaurants and has none of its reviews, "
            f"and {sign}."
        )
    return found


def has_nothing_in_common(change: Change, export: Dataset) -> bool:
    """No review, no named restaurant, and few of its reviewers."""
    addition, venues = change.addition, export.reviews["venue_id"].unique()
    new_places = addition.new_venues == len(venues) or [*venues] == [UNNAMED]
    if not (new_places and addition.new == len(export.reviews) > 0):
        return False
    return bool(is_in(export.reviews[USER_ID], change.before.reviews[USER_ID].dropna()).mean() < 1 / 3)


def _sign_of_a_stranger(known: Dataset, export: Dataset) -> str | None:
    ours, theirs = (dataset.reviews.dropna(subset=TEXT) for dataset in (known, export))
    layouts = [layout for layout in export.report.layouts if layout.kind == "reviews"]
    familiar = not layouts or any(same_source(new, old) for new in layouts for old in known.report.layouts)
    if min(len(ours), len(theirs)) >= (_ENOUGH_TEXTS if familiar else 1):
        return "its texts are about other things" if word_likeness(ours, theirs) < _LIKE_WORDS else None
    return None if familiar else "its columns are unlike those of the earlier files"


def word_likeness(one: pd.DataFrame, other: pd.DataFrame) -> float:
    """From 0 to 1: how far two sets of reviews use the same words, little ones aside."""
    counts = []
    for reviews in (one, other):
        some = reviews.iloc[:: 1 + len(reviews) // _TEXTS_COMPARED]
        little = stopwordsiso.stopwords(["en", *some[LANGUAGE].dropna().unique()])
        counts.append(Counter(word for text in some[TEXT] for word in {*_WORD.findall(text.lower())} - little))
    sizes = hypot(*counts[0].values()) * hypot(*counts[1].values())
    return sum(count * counts[1][word] for word, count in counts[0].items()) / sizes if sizes else 1


def _rows_of(layout: LayoutReport, export: Dataset) -> pd.Series | None:
    """Which reviews came from this layout; None if the caller has changed them so that it cannot be told."""
    if sum(each.kind == "reviews" for each in export.report.layouts) == 1:
        return pd.Series(True, export.reviews.index)
    if export.origins is None or len(export.origins) != len(export.reviews):
        return None
    return export.origins["file"].isin(layout.files).set_axis(export.reviews.index)
