"""What the page opens with, to be read ahead."""

from dashboard.shell.read_ahead import Ahead
from engine.explain.segments import named_segments
from engine.insights.explanations.cases import explain_many, explained_models
from engine.insights.explanations.effects import worth_of_points
from engine.insights.personas.structure import clear_personas


def _first_model(ahead: Ahead) -> None:
    for model in explained_models(ahead.analysis)[:1]:
        ahead.ask(explain_many, model)
        ahead.ask(worth_of_points, model)
        ahead.ask(named_segments, ahead.ask(clear_personas))


OPENS_WITH = {"drivers": _first_model}
