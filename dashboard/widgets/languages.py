"""The note that the reviews are in a language that is read less well."""

import streamlit as st

from dashboard import session
from engine.ingest.languages import language_name
from engine.insights.reviews.languages import weak_shares

_NAMED = 3


def weak_language_note() -> None:
    if not (shares := session.ask(weak_shares)):
        return
    *first, last = [*map(language_name, list(shares)[:_NAMED]), *(["other languages"] if len(shares) > _NAMED else [])]
    names, share = " or ".join(filter(None, [", ".join(first), last])), sum(shares.values())
    st.caption(
        f":material/translate: {'These' if share > 0.99 else f'{share:.0%} of the'} reviews are in {names}, which "
        "Aftertaste reads less well than English. It misses more complaints there, so read the quotes behind a count."
    )
