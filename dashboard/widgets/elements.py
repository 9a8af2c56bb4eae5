"""Page elements that every view shares."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import session
from dashboard.report import spreadsheets
from engine.insights.restaurants.venues import venue_choices, venue_labels

_CHART_CONFIG = {"displaylogo": False, "toImageButtonOptions": {"scale": 2}}
_MAP_TOOLS = ["pan2d", "lasso2d", "zoomInMap", "zoomOutMap", "resetViewMap"]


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


def tabs(sections: Mapping[str, Callable[[], object]], *, key: str = "tab") -> None:
    """Tabs of which only the open one is drawn. The choice lives in the URL, under `key`.

    A link cannot choose a tab if the page that it is on has tabs under the same key: their choice would win.
    """
    shown = st.tabs(list(sections), key=key, on_change="rerun", bind="query-params")
    for tab, render in zip(shown, sections.values(), strict=True):
        if tab.open:
            with tab:
                render()


def chart(figure: go.Figure, alt: str, **options: Any) -> Any:
    """Show a figure. `alt` says what it shows; `options` go to `st.plotly_chart`."""
    is_map = any(trace.type == "scattermap" for trace in figure.data)
    tools = {"modeBarButtons": [_MAP_TOOLS], "displayModeBar": True} if is_map else {"modeBarButtons": [["toImage"]]}
    return st.plotly_chart(figure, alt=alt, config=_CHART_CONFIG | tools, **options)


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
        lambda: spreadsheets.to_csv(frame),
        file_name=f"{name}.csv",
        mime="text/csv",
        key=f"download {name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def pick_venue(label: str = "Restaurant", *, key: str = "venue", optional: bool = False, **options: Any) -> str | None:
    """The id of the chosen restaurant, kept in the URL. The first is the default; with `optional`, none is."""
    labels = session.ask(venue_choices)
    chosen = st.selectbox(
        label,
        labels.tolist(),
        index=None if optional else 0,
        key=key,
        bind="query-params",
        placeholder="All restaurants",
        **options,
    )
    return None if chosen is None else str(labels.index[labels == chosen][0])


def venue_link(venue_id: str, label: str) -> None:
    """A link, labelled in Markdown, to a restaurant's page."""
    st.page_link("views/venue/page.py", label=label, query_params={"venue": label_of(venue_id)})


def label_of(venue_id: str) -> str:
    """The name that tells a restaurant from its namesakes, as plain text."""
    return session.ask_of(session.whole(), venue_labels)[venue_id]
