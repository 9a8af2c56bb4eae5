"""The top of the Explanations page: which model, its answer in a sentence, and how far to trust it."""

import streamlit as st

from dashboard import session
from dashboard.widgets import controls
from dashboard.wording import counted, plain
from dashboard.wording.explanations import VOICES, Voice, leading_points, point_in_stars
from engine.insights.explanations.cases import explain_many, explained_models
from engine.insights.explanations.effects import importance, worth_of_points
from engine.insights.explanations.evidence import driver_quality
from engine.insights.recommenders.comparison import standings

_LEADS = {
    "drivers": "Of all that is in a review, what is most associated with its stars is",
    "hybrid": "Before a visit, the forecast of a guest's stars rests most on",
    "ranker": "Where a restaurant comes on a guest's list depends most on",
}


def pick_model() -> Voice | None:
    """The chosen model, if it has explanations; if not, says why."""
    able = explained_models(session.current())
    model = controls.segments(
        "What to explain",
        "explain",
        {model: voice.title for model, voice in VOICES.items()},
        default=able[0] if able else "drivers",
        label_visibility="collapsed",
    )
    if not session.ready(VOICES[model].stage):
        return None
    if model not in able:
        st.info(f"The {model} is switched off, or the file has too few ratings for it.", icon=":material/info:")
        return None
    return VOICES[model]


def answer(voice: Voice) -> None:
    sample = session.ask(explain_many, voice.model)
    if leading := leading_points(session.ask(worth_of_points, voice.model)):
        said = " and ".join(f"**{point_in_stars(point)}**" for point in leading)
        these = "this moves" if len(leading) == 1 else "these move"
        st.markdown(f"{said} in a review that says so. Of all that guests say, {these} the average most.")
    elif len(sample):
        first, *others = voice.named_first(importance(sample, voice.level)).head(2).itertuples()
        then = "".join(f", then **{plain(each.name)}** ({each.importance:.2f})" for each in others)
        size = f"{voice.amount(first.importance)} up or down on average"
        st.markdown(f"{_LEADS[voice.model]} **{plain(first.name)}** ({size}){then}.")
    {"drivers": _trust_drivers, "hybrid": _trust_forecast, "ranker": _trust_ranker}[voice.model]()


def _trust_drivers() -> None:
    quality = session.ask(driver_quality)
    error = "No reviews were held out to test it on."
    if quality["tested"]:
        error = (
            f"On {counted(quality['tested'], 'review')} that it had not seen, its typical error (RMSE) is "
            f"{quality['rmse']:.2f} stars, against {quality['baseline_rmse']:.2f} for the plain average."
        )
    st.caption(
        f"The drivers model reads each review's own words, so it explains stars and cannot forecast them. {error} "
        f"Named themes carry {quality['named_share']:.0%} of the explanation. These are associations, not causes."
    )
    if quality["rmse"] >= quality["baseline_rmse"]:
        st.warning("On this data the words tell no more than the plain average, so read little into these.")


def _trust_forecast() -> None:
    st.caption("The hybrid model sees only the guest's and the restaurant's other reviews, never the visit itself.")
    _warn_if_weak("stars", "hybrid", "the plain average")


def _trust_ranker() -> None:
    st.caption(
        "The ranker orders a shortlist of candidates for each guest, from all their reviews. "
        "One point doubles a candidate's chance of being their next happy visit."
    )
    _warn_if_weak("lists", "ranker", "recommending the most popular")


def _warn_if_weak(board: str, model: str, baseline: str) -> None:
    scores = session.ask(standings, board)
    if len(scores) and (scores["against_baseline"][scores["model"] == model] != "better").any():
        st.warning(f"On this data the {model} is not clearly better than {baseline}, so read little into these.")
