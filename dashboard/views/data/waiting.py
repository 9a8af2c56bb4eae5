"""The reviews cannot change under a run."""

import streamlit as st

from engine.analysis.analysis import Analysis


def is_busy(analysis: Analysis, what: str) -> bool:
    """Whether a run is under way. If so, says that `what` waits for it."""
    if running := analysis.running:
        st.info(f"{what} once the run under way has finished. This page keeps up.", icon=":material/hourglass_top:")
    return running
