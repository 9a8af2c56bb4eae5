from typing import Annotated

import typer

from dashboard.commands.arguments import opened
from dashboard.server import serve


def open_dashboard(
    analysis: Annotated[str | None, typer.Argument(help="An analysis folder or id; by default the latest.")] = None,
    port: Annotated[int | None, typer.Option(help="By default the first free one from 8501.")] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser tab.")] = True,
) -> None:
    """Open the dashboard, on this computer only."""
    serve(folder=opened(analysis).root if analysis else None, port=port, browser=browser)
