"""One case: its waterfall, why it is above another, and what would change it."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.explanations import waterfall
from dashboard.views.explanations.pickers import pick_cases, pick_level
from dashboard.widgets.elements import chart, download, panel
from dashboard.widgets.pickers import NEWCOMER
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from dashboard.wording.explanations import NOTICEABLE, Voice, against_typical, pushes, times
from engine.errors import UserError
from engine.explain.explainer import Case, Changes
from engine.insights.explanations import effects
from engine.insights.explanations.cases import Named, explain_many, explain_one
from engine.insights.explanations.evidence import catalogue, telling_clauses, visits_behind
from engine.insights.explanations.what_if import consequences, notches
from engine.personality.pseudonyms import pseudonym

SLIDERS = 5
_MARKS = "Marked: the points and other clauses that go with more stars (green) or fewer (orange)."


def why(voice: Voice) -> None:
    for case, one in _picked(voice, 1):
        has_evidence = voice.model != "hybrid"
        left, right = st.columns([3, 2]) if has_evidence else (st.container(), None)
        with left, panel(_title(voice, case, one), help=voice.help):
            st.markdown(_sentence(voice, one))
            _waterfall(voice, one, pick_level(voice))
        if right:
            with right:
                _evidence(voice, case)


def in_drawer(voice: Voice, case: Case) -> None:
    """The same as `why`, in one narrow column."""
    one = session.ask(explain_one, voice.model, case)
    st.markdown(f"**{_title(voice, case, one)}.** {_sentence(voice, one)}")
    if case.row is not None:
        _review(case.row)
    _waterfall(voice, one, "name")


def versus(voice: Voice) -> None:
    picked = _picked(voice, 2)
    if not picked:
        return
    (upper_case, upper), (lower_case, lower) = sorted(picked, key=lambda each: -each[1].outputs[0])
    names, gap = (_name(upper_case), _name(lower_case)), upper.outputs[0] - lower.outputs[0]
    verb = "is level with" if gap < NOTICEABLE else "reads better than" if voice.model == "drivers" else "ranks above"
    with panel(f"{plain(names[0])} {verb} {plain(names[1])}", help=voice.help):
        lead = f"A happy visit is {times(gap)}." if voice.unit == "points" else f"It leads by {voice.amount(gap)}."
        reasons = effects.differences(upper, lower, voice.level)
        st.markdown(f"{lead} {pushes(reasons, 'It gains most on {}.', 'It loses most on {}.')}")
        steps = effects.differences(upper, lower, pick_level(voice))
        _draw(voice, steps, lower.outputs[0], first=names[1], last=names[0])
        for case, one in picked:
            if not _is_cut(one) and (note := _footnote(voice, one)):
                st.caption(f"{plain(_name(case))}: {note}")
    if voice.model == "drivers":
        for column, case in zip(st.columns(2), (upper_case, lower_case), strict=True):
            with column:
                _evidence(voice, case)


def what_if(voice: Voice) -> None:
    for case, one in _picked(voice, 1):
        left, right = st.columns([2, 3])
        with left, panel("Move a slider", "Each spans the values in the data. The other features stay as they are."):
            moves = _sliders(voice, case, one)
        changes = {feature: value for move in moves.values() for feature, value in move.items()}
        other = session.ask(explain_one, voice.model, case, changes) if changes else one
        with right, panel(_outcome(voice, one, other) if changes else _title(voice, case, one), help=voice.help):
            if changes:
                steps = session.ask(consequences, voice.model, case, moves)
                reasons = pushes(steps, "It gains through {}.", "It loses through {}.")
                if _is_cut(other):
                    reasons += f" The scale ends at {other.outputs[0]:.2g} stars, so the forecast can go no further."
                st.markdown(reasons or "The model barely reacts.")
                _draw(voice, steps, one.outputs[0], first="As it is", last="With your changes")
                st.caption("This is how the model responds, not a promise of what guests would do.")
            else:
                _waterfall(voice, one, "name")
            if case.row is not None:
                _review(case.row)


def _picked(voice: Voice, count: int) -> list[tuple[Case, Named]]:
    try:
        return [(case, session.ask(explain_one, voice.model, case)) for case in pick_cases(voice, count=count)]
    except UserError as error:
        st.info(plain(error), icon=":material/info:")
        return []


def _sliders(voice: Voice, case: Case, one: Named) -> dict[str, Changes]:
    """What each slider that was moved changes, by its name. Another case gets fresh sliders."""
    whole, scope = session.ask(explain_many, voice.model), f"what if {voice.model} {case}"
    ranked = [name for name in effects.steps(one, whole, "name")["name"] if name in one.keys]
    moves, sliders = dict[str, Changes](), st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.popover("Other features", icon=":material/tune:"):
            shown = st.multiselect("Features to change", ranked, ranked[:SLIDERS], key=scope, width=420)
        reset = st.button("Put them back", type="tertiary", icon=":material/undo:")
    for name in shown:
        positions, key = notches(one, whole, name), f"{scope} {name}"
        if len(positions.changes) < 2:
            sliders.caption(f"“{plain(name)}” is the same in every {voice.case}.")
            continue
        if reset or st.session_state.get(key) not in positions.changes:
            st.session_state[key] = positions.own
        if changes := positions.changes[sliders.select_slider(plain(name), list(positions.changes), key=key)]:
            moves[name] = changes
    return moves


def _waterfall(voice: Voice, one: Named, level: str) -> None:
    steps = effects.steps(one, session.ask(explain_many, voice.model), level)
    if note := _footnote(voice, one):
        st.caption(note)
    _draw(voice, steps, one.base, first=voice.typical, last=f"This {voice.case}")
    if steps["note"].isin(["low", "high"]).any():
        st.caption(f"In brackets: whether the feature's value is high or low beside other {voice.case}s.")


def _draw(voice: Voice, steps: pd.DataFrame, base: float, *, first: str, last: str) -> None:
    figure = waterfall(effects.shortened(steps), base, first=first, last=last, unit=voice.unit)
    chart(figure, f"Step by step from {first} to {last}")
    columns = {"name": "Feature", "note": "Value", "effect": voice.axis}
    download(steps.rename(columns=columns), "explanation", label="Every step")


def _name(case: Case) -> str:
    return f"Review {case.row + 1}" if case.row is not None else session.ask(catalogue)[case.venue_id]


def _title(voice: Voice, case: Case, one: Named) -> str:
    facts, output = one.cases.iloc[0], one.outputs[0]
    if voice.model == "drivers":
        given = "" if pd.isna(facts["rating"]) else f"; the guest gave {facts['rating']:g}"
        return f"This review reads like {output:.1f} stars{given}"
    guest, venue = pseudonym(case.user_id) if case.user_id else NEWCOMER, plain(_name(case))
    fit = ", as tested" if case.tested else ""
    if voice.model == "hybrid":
        return f"{guest} would give {venue} about {output:.1f} stars{fit}"
    if not facts["shortlisted"]:
        return f"{venue} is not on the shortlist for {guest}{fit}"
    return f"{venue} {'would be' if facts['visited'] else 'is'} number {facts['place']} for {guest}{fit}"


def _sentence(voice: Voice, one: Named) -> str:
    steps = effects.steps(one, session.ask(explain_many, voice.model), voice.level)
    reasons = pushes(steps, "It is lifted most by {}.", "It is held back most by {}.")
    return f"{against_typical(voice, one.base, one.outputs[0])} {reasons}"


def _outcome(voice: Voice, one: Named, other: Named) -> str:
    before, after = one.outputs[0], other.outputs[0]
    if voice.model != "ranker":
        return f"From {before:.2f} to {after:.2f} stars"
    old, new = one.cases["place"][0], other.cases["place"][0]
    move = f"Still number {old}" if old == new else f"From number {old} to number {new}"
    return f"{move}, and {times(after - before)}"


def _is_cut(one: Named) -> bool:
    return "uncut" in one.cases and abs(one.cases["uncut"][0] - one.outputs[0]) >= NOTICEABLE


def _footnote(voice: Voice, one: Named) -> str:
    facts = one.cases.iloc[0]
    if voice.model == "drivers" and not 1 <= one.outputs[0] <= 5:
        return "The parts are added up as they are, so words this strong can pass the end of the scale."
    if voice.model == "hybrid" and facts["visited"]:
        return "The guest has reviewed this restaurant, so the forecast is for a return visit."
    if _is_cut(one):
        return "The forecast is cut off at the end of the scale, and all its effects shrink in proportion."
    if voice.model == "ranker" and facts["visited"]:
        return "The guest has been here, so today's list leaves it out. It is shown as if they had not."
    if voice.model == "ranker" and not facts["allowed"]:
        return "The list leaves it out, because it does not pass the filters or has had no review for a year."
    if voice.model == "ranker" and not facts["shortlisted"]:
        return f"The ranker orders only the {counted(facts['candidates'], 'restaurant')} that its first guess picks."
    return ""


def _evidence(voice: Voice, case: Case) -> None:
    if case.row is not None:
        with panel(_name(case), _MARKS):
            _review(case.row)
        return
    visits, labels = session.ask(visits_behind, case), session.ask(catalogue)
    if visits.empty:
        with panel("No single visit decides it"):
            st.caption("Its chance would stay much the same without any one of the guest's reviews.")
        return
    with panel(f"Of their visits, {plain(labels[visits['venue_id'][0]])} counts most", "With their own reviews"):
        for visit in visits.itertuples():
            st.markdown(f"Without **{plain(labels[visit.venue_id])}** its chance would be {visit.share:.0%} lower.")
            quotes(pd.DataFrame({"row": [visit.row]}), length=160)


def _review(row: int) -> None:
    quotes(session.ask(telling_clauses, row), whole=True)
