"""The visual language. A colour keeps its meaning on every page, and reads on light and dark alike."""

import html
import textwrap

import plotly.graph_objects as go

GOOD = "#1B9A8E"  # praised, raises the stars
BAD = "#DD6B2F"  # faulted, lowers the stars
ACCENT = "#8062C0"  # a quantity that is neither; the thing in focus
MUTED = "#9A94A0"  # peers, baselines, no opinion
FAINT = "rgba(154, 148, 160, 0.25)"

CATEGORIES = (ACCENT, "#3B8FD4", "#D4A017", "#D1598F", "#5B6B7A", "#7FA83C", "#9C6B4E", MUTED)
LOW_TO_HIGH = ((0, "rgba(128, 98, 192, 0.04)"), (1, ACCENT))
WIDE = "wide"  # as a layout's `meta`: on a phone the chart keeps a readable width, and scrolls sideways


def tone(value: float, *, neutral: float = 0) -> str:
    """GOOD above `neutral`, BAD below, MUTED at it or when unknown."""
    return GOOD if value > neutral else BAD if value < neutral else MUTED


def label(text: object, *, width: int = 60) -> str:
    """Users' text for a Plotly label or hover, shortened, with nothing left that Plotly reads as markup."""
    line = " ".join(str(text).split())
    line = line if len(line) <= width else line[: width - 1].rstrip() + "…"
    return html.escape(line, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def paragraph(text: object, *, width: int = 60, lines: int = 5) -> str:
    """As `label`, over several lines."""
    return "<br>".join(label(line, width=width) for line in textwrap.wrap(str(text), width, max_lines=lines))


def new_figure(*, height: int = 320, **layout: object) -> go.Figure:
    """An empty figure with the shared layout. The page supplies the title and the light or dark theme."""
    figure = go.Figure(
        layout={
            "height": height,
            "margin": {"l": 4, "r": 12, "t": 8, "b": 4},
            "showlegend": False,
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "title": None},
            "colorway": CATEGORIES,
            "barcornerradius": 3,
            "dragmode": False,
            "hoverlabel": {"align": "left", "namelength": 0},
            "xaxis": {"automargin": True, "zeroline": False},
            "yaxis": {"automargin": True, "zeroline": False},
        }
    )
    return figure.update_layout(**layout) if layout else figure


def rows_figure(names: list[str], *, row_height: int = 28, **layout: object) -> go.Figure:
    """A figure with a named row at y = 0, 1, ... from the top. Equal names stay separate rows."""
    figure = new_figure(height=60 + row_height * len(names), **layout)
    return figure.update_yaxes(
        tickvals=list(range(len(names))),
        ticktext=[label(name, width=42) + " " for name in names],
        range=[len(names) - 0.5, -0.5],
        showgrid=False,
    )
