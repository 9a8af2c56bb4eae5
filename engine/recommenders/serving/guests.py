"""A guest followed live. Their feedback joins their document, and nothing is retrained."""

import uuid
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Protocol

import numpy as np
import pandas as pd

from engine.clock import inactive
from engine.columns import CITY, CUISINE, NAME, PRICE, VENUE_ID
from engine.errors import UserError
from engine.recommenders.personas.cold_start import next_pair, profile_stars
from engine.recommenders.personas.documents import as_documents
from engine.recommenders.personas.fitted import FittedPersonas
from engine.recommenders.personas.typed_names import shown_names
from engine.recommenders.serving.feedback import Event, Feedback, stars_given
from engine.recommenders.serving.leanings import Leanings
from engine.recommenders.visits import UNKNOWN
from engine.source import Source

NEWCOMER = "newcomer-"


class Host(Source, Protocol):
    """What a guest needs of an open analysis."""

    feedback: Feedback

    @property
    def fitted_personas(self) -> FittedPersonas: ...


@dataclass(frozen=True)
class Placement:
    """`persona` is its number in the table `personas`, or None until they like something. `topics` adds up to 1."""

    persona: int | None
    name: str | None
    topics: pd.Series


class Guest:
    """It holds no state of its own: every answer is worked out from the stored reviews and feedback, so an undo, a
    second tab or a refit can leave no stale persona behind.
    """

    def __init__(self, analysis: Host, user_id: str | None = None) -> None:
        self.user_id = f"{NEWCOMER}{uuid.uuid4().hex[:10]}" if user_id is None else str(user_id)
        self._analysis, self._feedback = analysis, analysis.feedback

    def __repr__(self) -> str:
        return f"Guest({self.user_id!r})"

    def rate(self, venue_id: str, stars: float) -> Event:
        """It replaces any earlier rating of that venue by this guest."""
        if isinstance(stars, bool) or not isinstance(stars, Real) or not 1 <= float(stars) <= 5:
            raise UserError(f"A rating is 1 to 5 stars, not {stars!r}.")
        return self._feedback.add(self.user_id, "rating", self._known(venue_id), float(stars))

    def choose(self, venue_id: str, *, over: str | None = None) -> Event:
        """The guest fancies this venue, perhaps over another. It counts as liked but is never merged as a review."""
        detail = {} if over is None else {"over": self._known(over)}
        return self._feedback.add(self.user_id, "choice", self._known(venue_id), None, **detail)

    def describe(self, *, cuisines: Iterable[str] = (), price: int | None = None, city: str | None = None) -> Event:
        """A short profile, in the values of the venue table. It replaces any earlier one."""
        cuisines = [cuisines] if isinstance(cuisines, str) else list(cuisines)
        if not cuisines and price is None and city is None:
            raise UserError("A profile needs a cuisine, a price level or a city.")
        for column, value in [*((CUISINE, cuisine) for cuisine in cuisines), (PRICE, price), (CITY, city)]:
            if value is not None and not (self._fitted.venues[column] == value).any():
                raise UserError(f"No venue has the {column} “{value}”.")
        level = None if price is None else int(price)
        return self._feedback.add(self.user_id, "profile", None, None, cuisines=cuisines, price=level, city=city)

    def undo(self) -> None:
        """Take back the guest's latest feedback, if there is any."""
        for event in self.events()[-1:]:
            self._feedback.undo(event.id)

    def events(self) -> list[Event]:
        return self._feedback.events(self.user_id)

    def placement(self) -> Placement:
        shares, personas = self._place([self._document(self._reviewed(), self.events())])
        topics = pd.Series(shares[0], self._fitted.topic_names, float)
        return Placement(*self._named(personas)[0], topics)

    def recommend(self, k: int = 10, *, unreviewed: bool = False) -> pd.DataFrame:
        """The persona's list, less inactive venues and those that the guest knows: rank, venue_id, score, stars.

        A guest without a persona gets everyone's favourites. Either way the list follows the guest's `Leanings`.
        With `unreviewed`, only venues without reviews count.
        """
        if not isinstance(k, Integral) or k < 1:
            raise UserError(f"The length of a list must be a whole number, 1 or more, not {k!r}.")
        model, reviewed, events = self._fitted.model, self._reviewed(), self.events()
        persona = self._place([self._document(reviewed, events)])[1]
        known = [*reviewed, *self._by_number(stars_given(events))]
        scores = model.score_personas(persona)[0] * Leanings.of(events).weights(self._fitted.venues, self._like, known)
        allowed = model.audiences.reviews == 0 if unreviewed else np.ones(len(scores), bool)
        allowed[[*known, *self._by_number(dict.fromkeys(inactive(self._analysis), 0))]] = False
        best = np.flatnonzero(allowed)[np.argsort(-scores[allowed], kind="stable")[:k]]
        return pd.DataFrame(
            {
                "rank": np.arange(1, len(best) + 1),
                VENUE_ID: self._fitted.venues[VENUE_ID].array[best],
                "score": scores[best],
                "stars": model.stars(persona.repeat(len(best)), best),
            }
        )

    def next_pair(self, *, skipping: Collection[str] = ()) -> tuple[str, str] | None:
        """The either-or that would say most about the guest; None when the venues have run out."""
        events, number = self.events(), self._fitted.number_of
        rounds = [(str(event.venue_id), event.detail["over"]) for event in events if "over" in event.detail]
        answers = [(number[chosen], number[other]) for chosen, other in rounds if {chosen, other} <= number.keys()]
        shown = {*stars_given(events), *(other for _, other in rounds)} & number.keys()
        used, skipped = ({number[venue] for venue in some} for some in (shown, number.keys() & skipping))
        pair = next_pair(self._fitted.model, answers, {*self._reviewed(), *used}, skipped)
        ids = self._fitted.venues[VENUE_ID]
        return pair and (ids.iloc[pair[0]], ids.iloc[pair[1]])

    def timeline(self) -> pd.DataFrame:
        """A row for the start (step 0) and for each event: step, event, persona, name, changed."""
        events = self.events()
        merged = self._feedback.merged() if events else set()
        since = self._by_number(stars_given(event for event in events if event.id in merged))
        start = {venue: stars for venue, stars in self._reviewed().items() if venue not in since}
        personas = self._place([self._document(start, events[:step]) for step in range(len(events) + 1)])[1]
        steps = pd.DataFrame({"step": range(len(personas)), "event": pd.Series([None, *events], dtype=object)})
        named = pd.DataFrame(self._named(personas), columns=["persona", "name"]).astype({"persona": "Int64"})
        return steps.join(named).assign(changed=np.diff(personas, prepend=personas[0]) != 0)

    @property
    def _fitted(self) -> FittedPersonas:
        return self._analysis.fitted_personas

    def _reviewed(self) -> dict[int, float]:
        return self._fitted.stars_of(self.user_id)

    def _document(self, reviewed: dict[int, float], events: list[Event]) -> dict[int, float]:
        """Where the guest likes to go. A venue that they have since disliked is no part of it."""
        leanings, venues, reviews = Leanings.of(events), self._fitted.venues, self._fitted.model.audiences.reviews
        wishes = profile_stars(venues, reviews, cuisines=leanings.cuisines, price=leanings.price, city=leanings.city)
        chosen = self._by_number(stars_given(event for event in events if event.kind == "choice"))
        rated = self._by_number(stars_given(event for event in events if event.kind == "rating"))
        disliked = self._by_number(dict.fromkeys(leanings.disliked, 0))
        return {venue: stars for venue, stars in (wishes | chosen | reviewed | rated).items() if venue not in disliked}

    def _like(self, venue: int) -> np.ndarray:
        """(n_venues,) from 0 to 1: half for the same mix of guests, and half for the same cuisine or name."""
        shares, kinds = self._fitted.model.audiences.shares, self._fitted.venues[[CUISINE, NAME]]
        same_kind = np.any([kinds[column].isin(kinds[column].iloc[[venue]].dropna()) for column in kinds], axis=0)
        return (np.minimum(shares, shares[venue]).sum(axis=1) + same_kind) / 2

    def _place(self, histories: list[dict[int, float]]) -> tuple[np.ndarray, np.ndarray]:
        return self._fitted.model.personas.place(as_documents(histories, len(self._fitted.venues)))

    def _by_number(self, stars: dict[str, float]) -> dict[int, float]:
        """Feedback on a venue that the analysis no longer has is kept, but counts for nothing."""
        number = self._fitted.number_of
        return {number[venue]: given for venue, given in stars.items() if venue in number}

    def _named(self, personas: np.ndarray) -> list[tuple[int | None, str | None]]:
        names = shown_names(self._analysis)
        return [
            (None, None) if persona == UNKNOWN else (persona + 1, names[persona + 1]) for persona in personas.tolist()
        ]

    def _known(self, venue_id: str) -> str:
        if str(venue_id) not in self._fitted.number_of:
            raise UserError(f"This analysis has no venue with the id “{venue_id}”.")
        return str(venue_id)
