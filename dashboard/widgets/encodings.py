"""Asking for the encoding of one small file."""

from typing import Any

import streamlit as st

from dashboard.wording import plain
from engine.ingest.files.decoding import ENCODINGS
from engine.ingest.questions import Question


def ask_encoding(question: Question, **more: Any) -> str | None:
    """The answer, or None until there is one. Other keywords go to the select box."""
    st.warning(plain(question.reason), icon=":material/help:")
    return st.selectbox(plain(question.title), list(ENCODINGS), index=None, format_func=ENCODINGS.__getitem__, **more)
