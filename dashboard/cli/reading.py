"""The arguments of every command that reads review files."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from engine.errors import UserError

if TYPE_CHECKING:
    from engine.ingest.dataset import Dataset


def _option(help: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Reading the files", **settings)


@dataclass
class Reading:
    """What the command line says about the files. Each field is an argument or option."""

    files: Annotated[list[Path], typer.Argument(help="Review files, folders or archives.")]
    venues: Annotated[Path | None, _option("A table of the restaurants, if it is not among the files.")] = None
    column: Annotated[
        list[str] | None, _option("A role's column, such as rating=stars; rating= for none.", metavar="ROLE=NAME")
    ] = None
    date_order: Annotated[
        Literal["day-first", "month-first", "year-first"] | None,
        _option("How to read 03/04/2024, where the dates leave it open."),
    ] = None
    export_date: Annotated[
        datetime | None, _option('The day from which "3 weeks ago" counts.', formats=["%Y-%m-%d"], metavar="YYYY-MM-DD")
    ] = None
    rating_scale: Annotated[float | None, _option("The best possible rating, if it is not guessed right.")] = None
    venue_from: Annotated[
        Literal["all", "file", "folder"] | None, _option("Where no column names the restaurant: what is one.")
    ] = None
    venue_name: Annotated[str | None, _option("The restaurant's name, where no column gives it.")] = None
    branch_column: Annotated[
        str | None, _option('The column that tells restaurants of one name apart; "" for none.', metavar="NAME")
    ] = None
    encoding: Annotated[
        str | None, _option("The text files' encoding, such as utf-8 or cp1252, if letters come out wrong.")
    ] = None
    same_venue: Annotated[
        list[str] | None, _option("Merge a restaurant into another, by id or name.", metavar="THIS=THAT")
    ] = None

    def read(self, **more: object) -> "Dataset":
        """Read the files, with the corrections that are remembered for their headers, and any `more` options."""
        from engine.ingest.read import read_reviews
        from engine.ingest.roles.memory import recall

        return read_reviews(
            self.files,
            venues=self.venues,
            columns=self.columns,
            corrections=recall(),
            encoding=self.encoding,
            branch_column=self.branch_column,
            date_order=self.date_order,
            export_date=self.export_date and self.export_date.date(),
            rating_scale=self.rating_scale,
            venue_from=self.venue_from,
            venue_name=self.venue_name,
            same_venues=_pairs("--same-venue", self.same_venue),
            **more,
        )

    @property
    def paths(self) -> list[Path]:
        return [*self.files, *filter(None, [self.venues])]

    @property
    def columns(self) -> dict[str, str]:
        return _pairs("--column", self.column)


def reads_files(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the fields of Reading as its arguments. It receives them as one Reading, its first parameter."""
    shared = inspect.signature(Reading).parameters
    _, *own = inspect.signature(command).parameters.values()
    parameters = [*shared.values(), *(each.replace(kind=each.KEYWORD_ONLY) for each in own)]

    @wraps(command)
    def run(**given: Any) -> None:
        command(Reading(**{name: given.pop(name) for name in shared}), **given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _pairs(option: str, assignments: list[str] | None) -> dict[str, str]:
    pairs = {}
    for assignment in assignments or []:
        left, equals, right = assignment.partition("=")
        if not equals:
            raise UserError(f'{option} takes two parts with "=" between them, not "{assignment}".')
        pairs[left.strip()] = right.strip()
    return pairs
