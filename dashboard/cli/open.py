from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli.arguments import AnalysisArgument, opened
from dashboard.shell.server import serve
from engine.errors import UserError


def open_dashboard(
    analysis: Annotated[
        str | None, typer.Argument(help="A folder, an id or a packed file; by default the latest.")
    ] = None,
    port: Annotated[int | None, typer.Option(help="By default the first free one from 8501.")] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser tab.")] = True,
    read_only: Annotated[bool, typer.Option("--read-only", help="For managers: nothing can be changed.")] = False,
    host: Annotated[str | None, typer.Option(help="The address to listen on; beyond loopback, with --sign-in.")] = None,
    sign_in: Annotated[Path | None, typer.Option(help="A TOML file: the OIDC provider and the people allowed.")] = None,
) -> None:
    """Open the dashboard; by default, on this computer only."""
    from dashboard.shell.access import sharing_options

    options = sharing_options(host, sign_in, read_only=read_only)
    if analysis and Path(analysis).is_file():
        from engine.analysis.archive import unpack

        analysis = str(unpack(Path(analysis)))
        typer.echo(f"Unpacked as {Path(analysis).name}. From now on it is among your analyses.")
    options |= {"server.port": port, "server.headless": None if browser else True}
    serve(opened(analysis).root if analysis else None, options)


def pack(
    analysis: AnalysisArgument, out: Annotated[Path, typer.Option(help="The file, such as city.aftertaste.")]
) -> None:
    """Write an analysis as one file that a colleague can open. It holds the reviews and the reviewers' names."""
    from engine.analysis import archive

    if out.exists() and out.suffix != archive.SUFFIX:
        raise UserError(f"{out} exists and is not a packed analysis. Choose a name that ends in {archive.SUFFIX}.")
    archive.pack(opened(analysis).root, out)
    typer.echo(f"Wrote {out}. Open it with: aftertaste open {out.name}")
