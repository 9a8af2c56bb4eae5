"""The `aftertaste` command."""

import gc
import sys

import typer

from dashboard.cli.additions import add_venues, erase, list_additions, merge, undo
from dashboard.cli.analyze import analyze, update
from dashboard.cli.check import check
from dashboard.cli.compare import compare
from dashboard.cli.digest import digest
from dashboard.cli.explain import explain
from dashboard.cli.export import export
from dashboard.cli.library import delete, list_analyses
from dashboard.cli.open import open_dashboard, pack
from dashboard.cli.recommend import recommend
from dashboard.cli.report import report
from dashboard.cli.share import share
from dashboard.cli.train.personality import train_personality
from dashboard.cli.train.reader import train_reader
from dashboard.cli.train.tagger import train_tagger
from engine.errors import UserError, in_plain_words

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
train = typer.Typer(no_args_is_help=True, help="Train one of the shipped models again, on your own labelled files.")


@app.callback(invoke_without_command=True)
def dashboard(context: typer.Context) -> None:
    """Topics, dishes, personality, explanations and recommenders from restaurant reviews.

    With no command, opens the dashboard.
    """
    if context.invoked_subcommand is None:
        open_dashboard()


app.command("open")(open_dashboard)
app.command()(check)
app.command()(analyze)
app.command()(update)
app.command("additions")(list_additions)
app.command()(undo)
app.command()(add_venues)
app.command()(merge)
app.command()(erase)
app.command()(recommend)
app.command()(explain)
app.command()(compare)
app.command()(report)
app.command()(digest)
app.command()(export)
app.command()(share)
app.command()(pack)
app.command("list")(list_analyses)
app.command()(delete)
train.command("personality")(train_personality)
app.add_typer(train, name="train")
train.command("tagger")(train_tagger)
train.command("reader")(train_reader)


def main() -> None:
    try:
        app()
    except (UserError, OSError) as error:
        sys.exit(f"Error: {in_plain_words(error)}")
    finally:
        gc.freeze()  # or Python goes through every object again as it exits
