from functools import partial

from dashboard.views.explanations import case, overall, summary
from dashboard.widgets.elements import heading, tabs
from dashboard.wording.explanations import WHY_TAB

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
