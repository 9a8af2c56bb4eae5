from functools import partial

from dashboard.elements import heading, tabs
from dashboard.explanation_wording import WHY_TAB
from dashboard.sections import explanations_case as case
from dashboard.sections import explanations_overall as overall
from dashboard.sections import explanations_summary as summary

VIEWS = {
    "What counts": overall.importance,
    "Which way": overall.beeswarm,
    "One feature": overall.dependence,
    WHY_TAB: case.why,
    "A against B": case.versus,
    "What if": case.what_if,
}

heading("Explanations")
if voice := summary.pick_model():
    summary.answer(voice)
    tabs({name: partial(render, voice) for name, render in VIEWS.items()}, key="question")
