"""Reading a menu: a list with a dish on each line, or a table with a column of names."""

import re
from datetime import date

import pandas as pd

from engine.errors import UserError
from engine.food.edits import LONGEST_NAME
from engine.food.spelling import tidy
from engine.food.vocabulary import CUES
from engine.ingest.files.load import load_tables
from engine.ingest.files.table import File, Table
from engine.ingest.questions import Question

MOST_DISHES = 2000
_BULLET = re.compile(r"^(?:[-•*·]|\d+[.)])\s+")
# A description after a dash or colon, a note in brackets, or a price. "Chicken 65" has none: no decimals, no currency.
_REST = re.compile(r"\s[-–—]\s.*|[:：].*|\s*[(（].*|[\s.…]*(?:[$£€¥]\s*\d|\d+[.,]\d\d\b|\d+\s*[$£€元]).*|\s*\.{3,}.*")


def read_menu(name: str, data: bytes, encoding: str | None = None) -> pd.DataFrame:
    """The menu's distinct dishes: dish, and kind ("drink" where a category column says so, else null).

    Raises a `Question` if the `encoding` is needed.
    """
    try:
        tables = load_tables(File(name, data, date.today()), encoding)
    except Question:
        raise
    except UserError as error:
        raise UserError(f"{name} cannot be read as a menu. Save it as text, CSV or Excel, a dish a line.") from error
    menu = pd.concat([_dishes(table) for table in tables if table.cells.shape[1]] or [pd.DataFrame({"dish": []})])
    menu = menu[[bool(dish) for dish in menu["dish"]]].drop_duplicates("dish", ignore_index=True)
    if menu.empty:
        raise UserError(f"{name} names no dish. Put one on each line, or in a column headed “Dish”.")
    if len(menu) > MOST_DISHES:
        raise UserError(f"{name} names {len(menu):,} dishes; a menu may have {MOST_DISHES:,}.")
    return menu


def dish_name(line: str) -> str:
    """The name in one line of a menu; empty if the line is a section's title or no name at all."""
    name = tidy(_REST.sub("", _BULLET.sub("", " ".join(line.split()))))
    is_name = any(letter.isalpha() for letter in name) and len(name) <= LONGEST_NAME
    return name if is_name and name not in CUES["menu_sections"] else ""


def _dishes(table: Table) -> pd.DataFrame:
    cells = table.cells.rename(columns=tidy)
    name = next((header for header in CUES["menu_name_headers"] if header in cells), None)
    if name is None:  # then the first row is a dish too, even if it was taken for a header
        if not table.headless:
            cells = pd.concat([pd.DataFrame([cells.columns], columns=cells.columns), cells])
        name = max(cells, key=lambda column: (cells[column].dropna().map(dish_name) != "").sum())
    lines = cells[name].fillna("")
    lines = lines.mask(lines.map(tidy).isin(CUES["menu_name_headers"]), "")
    kinds = next((cells[header] for header in CUES["menu_kind_headers"] if header in cells), lines.str[:0])
    is_drink = kinds.fillna("").str.contains(CUES["menu_drink_kinds"], case=False)
    return pd.DataFrame({"dish": lines.map(dish_name), "kind": is_drink.map({True: "drink"}).astype("str")})
