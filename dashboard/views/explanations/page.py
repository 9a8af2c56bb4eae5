from functools import partial

from dashboard.views.explanations import case, overall, summary
from dashboard.widgets.controls import tabs
from dashboard.widgets.elements import heading

TABS = {
    "importance": ("What counts", overall.importance),
    "direction": ("Which way", overall.beeswarm),
    "feature": ("One feature", overall.dependence),
    "why": ("Why this one", case.why),
    "versus": ("A against B", case.versus),
    "what-if": ("What if", case.what_if),
}

heading("Explanations")
if voice := summary.pick_model():
    summary.answer(voice)
    tabs({name: (label, partial(render, voice)) for name, (label, render) in TABS.items()})
