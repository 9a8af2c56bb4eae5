"""The command line that benchmarks share: a data folder in, Markdown tables out."""

import argparse
import math
from collections.abc import Callable, Iterator
from pathlib import Path

Table = Iterator[dict[str, object]]


def print_tables(description: str | None, *tables: Callable[[Path], Table]) -> None:
    """Print the rows that each function yields for the data folder, under its docstring."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=[table.__name__ for table in tables])
    arguments = parser.parse_args()
    for table in tables:
        if arguments.only in (None, table.__name__):
            print_table(table.__doc__, list(table(arguments.data)))


def print_table(title: str | None, rows: list[dict[str, object]]) -> None:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *([_cell(value) for value in row.values()] for row in rows)]
    print(f"\n{title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "–" if math.isnan(value) else f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
