"""The Screening tab: each suspected fake with its evidence, and the analyst's say."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.basic import bars
from dashboard.charts.style import ACCENT
from dashboard.guard import action
from dashboard.views.data.screening import settings
from dashboard.views.data.screening.wording import RULE_NAMES, describe
from dashboard.widgets import controls
from dashboard.widgets.elements import chart, download, panel, table
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, day, plain
from engine.analysis.analysis import Analysis
from engine.insights.reviews import screening

CASES_A_PAGE = 8
QUOTES_A_CASE = 2
MOST_VENUES = 8


def render(analysis: Analysis) -> None:
    totals = session.ask(screening.totals)
    cases = session.ask(screening.cases, analysis.settings.screening)
    _summary(totals, cases)
    if len(cases):
        listed, effects = st.columns([2, 1])
        with listed:
            _cases(analysis, cases)
        with effects:
            _effects()
    _earlier_decisions(analysis)
    settings.render(analysis)


def _summary(totals: screening.Totals, cases: pd.DataFrame) -> None:
    _, reviewers = session.ask(screening.screened)
    if not reviewers:
        st.info("Screening compares what each account wrote, and this file doesn't say who wrote its reviews.")
    elif cases.empty:
        st.subheader(f"No sign of fakes among {counted(reviewers, 'reviewer')}", anchor=False)
        st.caption("Nobody copied text, kept playing one restaurant against another, or joined a burst of ratings.")
    else:
        flagged = int((cases["n_left_out"] == 0).sum())
        verb = "is" if totals.suspects == 1 else "are"
        title = f"{totals.suspects:,} of {counted(reviewers, 'reviewer')} {verb} left out as likely fake"
        st.subheader(title if totals.suspects else "Nobody is left out as fake", anchor=False)
        st.markdown(
            (
                f"That takes {counted(totals.suspect_reviews, 'review')} off every page and model. "
                * bool(totals.suspects)
            )
            + (f"{counted(flagged, 'case')} below {'is' if flagged == 1 else 'are'} only flagged. " * bool(flagged))
            + "Nothing is deleted, and you have the last word."
        )
    if totals.by_analyst:
        theirs = counted(totals.analyst_reviews, "review")
        st.markdown(f"You have left out {counted(totals.by_analyst, 'reviewer')} yourself, with {theirs}.")
    if totals.below_minimums:
        st.caption(f"The minimums below leave out {counted(totals.below_minimums, 'review')}.")


def _cases(analysis: Analysis, cases: pd.DataFrame) -> None:
    if len(cases) > CASES_A_PAGE:
        rules = {rule: RULE_NAMES[rule] for rule in cases["rule"]}
        rule = controls.choose_any("Kind of case", "kind", rules, widget=st.pills)
        cases = cases[cases["rule"] == rule] if rule else cases
    cards = st.container()
    skip = controls.page_start(len(cases), CASES_A_PAGE)
    with cards:
        for case in cases.iloc[skip : skip + CASES_A_PAGE].itertuples():
            _case(analysis, case)


def _case(analysis: Analysis, case: Any) -> None:
    title, explanation = describe(case)
    all_out = case.n_left_out == len(case.suspects)
    certainty = ":orange-badge[Clear case]" if case.clear else ":gray-badge[Doubtful]"
    state = "Left out" if all_out else "Partly left out" if case.n_left_out else "Still counted"
    with st.container(border=True):
        heading, button = st.columns([4, 1], vertical_alignment="center")
        heading.markdown(f"**{title}**  \n{certainty} :{'violet' if case.n_left_out else 'gray'}-badge[{state}]")
        button.button(
            "Restore" if all_out else "Leave out",
            key=f"decide {case.case}",
            help=f"Applies to every review by {counted(len(case.suspects), 'account')}.",
            on_click=action(_decide),
            args=(analysis, list(case.suspects), all_out),
            width="stretch",
        )
        st.caption(explanation)
        quotes(pd.DataFrame({"row": case.rows[:QUOTES_A_CASE]}))
        everything = st.expander(
            f"The {case.n_reviews:,} reviews and who wrote them", key=f"evidence {case.case}", on_change="rerun"
        )
        if everything.open:
            with everything:
                _evidence(case.case)


def _evidence(case: int) -> None:
    columns = {
        "reviewer": "Reviewer",
        "suspect": st.column_config.CheckboxColumn("Suspect", help="Whoever posted a text first is not."),
        "venue": "Restaurant",
        "rating": st.column_config.NumberColumn("Stars", format="%.1f"),
        "date": "Date",
        "text": st.column_config.TextColumn("Review", width="large"),
    }
    reviews = session.ask(screening.case_evidence, case)
    reviews["date"] = list(map(day, reviews["date"], reviews["date_precision"]))
    table(reviews, columns, name=f"Evidence of case {case}")


def _effects() -> None:
    effects = session.ask(screening.rating_effects)
    if effects.empty:
        return
    shown = effects.head(MOST_VENUES)
    top = shown.iloc[0]
    title = f"{plain(top['name'])} moves from {top['with_them']:.2f} to {top['without_them']:.2f} stars"
    with st.container(), panel(title, "Change in mean rating once these reviewers are left out"):
        notes = [f"{counted(n, 'review')} left out" for n in shown["left_out"]]
        figure = bars(shown["name"], shown["change"], number="+.2f", colours=ACCENT, notes=notes)
        chart(figure, "Change in each restaurant's mean rating without the suspects")
        download(effects, "Ratings without the suspects")


def _earlier_decisions(analysis: Analysis) -> None:
    left_out = [user for user, kept in session.ask(screening.decisions_without_case).items() if not kept]
    if left_out:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"You left out {counted(len(left_out), 'reviewer')} whom no rule suspects now.", width="stretch"
            )
            st.button("Restore", key="restore the rest", on_click=action(_decide), args=(analysis, left_out, True))


def _decide(analysis: Analysis, reviewers: Iterable[str], keep: bool) -> None:
    analysis.edits.set_many("restored", dict.fromkeys(reviewers, keep))
    if analysis.running:
        st.toast("Saved. The pages follow once the run under way has finished.", icon=":material/hourglass_top:")
    session.rerun_analysis()
