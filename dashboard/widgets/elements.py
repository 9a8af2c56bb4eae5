"""Page elements that every view shares."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.charts.style import WIDE
from dashboard.guard import action, permitted
from dashboard.report import spreadsheets

_CHART_CONFIG = {"displaylogo": False, "toImageButtonOptions": {"scale": 2}}
_MAP_TOOLS = {
    "scattermap": ["pan2d", "lasso2d", "zoomInMap", "zoomOutMap", "resetViewMap"],
    "scatter": ["pan2d", "lasso2d", "zoomIn2d", "zoomOut2d", "resetScale2d"],
}


def heading(title: str, lead: str = "") -> None:
    """The page's title and, under it, its answer in a sentence. Both are Markdown."""
    st.title(title, anchor=False)
    if lead:
        st.markdown(lead)


@contextmanager
def panel(title: str, caption: str = "", *, help: str | None = None) -> Iterator[None]:
    """A framed block whose title states the finding and whose caption says what was counted. Both are Markdown."""
    with st.container(border=True, height="stretch"):
        with st.container(gap=None):
            st.subheader(title, anchor=False, help=help)
            if caption:
                st.caption(caption)
        yield


def chart(figure: go.Figure, alt: str, **options: Any) -> Any:
    """Show a figure. `alt` says what it shows; `options` go to `st.plotly_chart`."""
    tools: dict[str, Any] = {"modeBarButtons": [["toImage"]]}
    if figure.layout.dragmode == "pan":
        tools = {"modeBarButtons": [_MAP_TOOLS[figure.data[0].type]], "displayModeBar": True}
    with wide(alt) if figure.layout.meta == WIDE else nullcontext():
        return st.plotly_chart(figure, alt=alt, config=_CHART_CONFIG | tools, **options)


def wide(name: str) -> DeltaGenerator:
    """A place for what would be unreadable at the width of a phone, where it scrolls sideways instead."""
    return st.container(key=f"wide {name}")


def table(frame: pd.DataFrame, columns: Mapping[str, Any], *, name: str, **options: Any) -> Any:
    """Show `columns` (name -> label or `st.column_config`) of a frame, with a download called `name`."""
    labels = {key: config if isinstance(config, str) else config["label"] or key for key, config in columns.items()}
    with st.container(gap=None):
        shown = st.dataframe(
            frame[list(columns)], column_config=dict(columns), hide_index=True, placeholder="–", alt=name, **options
        )
        download(frame[list(columns)].rename(columns=labels), name)
    return shown


def download(frame: pd.DataFrame, name: str, *, label: str = "Download") -> None:
    st.download_button(
        label,
        permitted(lambda: spreadsheets.to_csv(frame)),
        file_name=f"{name}.csv",
        mime="text/csv",
        key=f"download {name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def confirm(label: str, question: str, deed: Callable[[], object], *, key: str, answer: str = "Yes, delete it") -> None:
    """A button that asks first, for deleting what people typed. `question` is Markdown; `key` names what would go."""
    box = st.popover(label, type="tertiary", key=f"confirm {key}", on_change="rerun")

    def agree() -> None:
        st.session_state[f"confirm {key}"] = False
        deed()

    if box.open:
        box.markdown(question)
        box.button(answer, type="primary", key=f"agree {key}", on_click=action(agree))
