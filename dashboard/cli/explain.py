from typing import Annotated

import typer

from dashboard.cli.arguments import AnalysisArgument, opened

SHOWN = 15


def explain(
    analysis: AnalysisArgument,
    model: Annotated[str, typer.Option(help="drivers, hybrid or ranker.")] = "hybrid",
    guest: Annotated[str | None, typer.Option(help="A reviewer id: explain this guest at --venue.")] = None,
    venue: Annotated[str | None, typer.Option(help="A restaurant's name or id.")] = None,
    groups: Annotated[bool, typer.Option("--groups", help="Sum the features by group or theme.")] = False,
) -> None:
    """Show what moves a model: overall, at one restaurant, or for one guest there."""
    from dashboard.wording.explanations import VOICES
    from engine.errors import UserError
    from engine.explain.explainer import Case
    from engine.explain.segments import Segment
    from engine.insights.explanations.cases import explain_many, explain_one, explained_models
    from engine.insights.explanations.effects import importance, shortened, steps
    from engine.insights.explanations.evidence import find_guest
    from engine.insights.restaurants.venues import find_venue

    source, level = opened(analysis), "group" if groups else "name"
    able = explained_models(source)
    if model not in able:
        raise UserError(f"This analysis has no explanations of “{model}”. It has: {', '.join(able) or 'none'}.")
    voice, venue_id = VOICES[model], venue and find_venue(source, venue)
    if guest is None:
        sample = explain_many(source, model, Segment((venue_id,) if venue_id else ()))
        if not len(sample):
            raise UserError(f"There is no {voice.case} to explain here.")
        typer.echo(f"{voice.axis}, over {len(sample):,} {voice.case}s")
        table = importance(sample, level)[["name", "importance", "mean"]].head(SHOWN)
    else:
        if model == "drivers" or not venue_id:
            raise UserError("--guest goes with --venue, and with the hybrid or the ranker.")
        if not (user_id := find_guest(source, guest)):
            raise UserError(f"No guest is called “{guest}”.")
        one = explain_one(source, model, Case(user_id, venue_id, history=source.serving.newer_history(user_id)))
        typer.echo(f"{voice.typical}: {one.base:.2f} {voice.unit}. This one: {one.outputs[0]:.2f}.")
        table = shortened(steps(one, explain_many(source, model), level), shown=SHOWN)
    typer.echo(table.to_string(index=False, float_format="{:.3f}".format))
