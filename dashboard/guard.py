"""What stands between the person using the dashboard and an error, or anything that they may no longer see.

Streamlit runs callbacks, fragments, dialogs and downloads outside the entry script, so each is wrapped here.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import TypeVar

import streamlit as st

from dashboard import session
from dashboard.wording import plain
from engine.errors import Damaged, UserError, in_plain_words

FAULT = "Something went wrong in Aftertaste itself. The terminal that started it has the details."

_STARTED, _FINISHED = "runs started", "last run finished"

File = TypeVar("File", str, bytes)

logger = logging.getLogger(__name__)


class NothingToShow(UserError):
    """What was asked for is not in the data, or not among the filtered reviews. It ends a tab or a page."""


@contextmanager
def explaining() -> Iterator[None]:
    """An error ends this part of the page, and is shown there in plain words."""
    try:
        yield
    except NothingToShow as error:
        st.info(plain(error), title="Nothing to show", icon=":material/search_off:")
    except Exception as error:
        st.error(_in_words(error), icon=":material/error:")
        if isinstance(error, Damaged) and session.can_edit():
            st.button("Repair the analysis", type="primary", on_click=action(session.rerun_analysis))


@contextmanager
def _toasting() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        st.toast(_in_words(error), icon=":material/error:", duration="long")


def guarded(function: Callable[..., object], *, draws: bool = True) -> Callable[..., None]:
    """For the body of a fragment or a dialog. If the person's access has changed, the entry script runs instead."""

    @wraps(function)
    def run(*args: object, **kwargs: object) -> None:
        with explaining() if draws else _toasting():
            if (permit := session.permit()) and permit.holds():
                function(*args, **kwargs)
            elif draws:
                st.rerun()

    return run


def action(function: Callable[..., object]) -> Callable[..., None]:
    """For a widget's callback. If it fails, a toast says why and the page is drawn as usual.

    It does nothing once its widget has left the page. A timer in the browser may still send that widget's value, which
    Streamlit has forgotten by then, and so takes for a change.
    """
    drawn_in = st.session_state.get(_STARTED, 0)

    @wraps(function)
    def unless_gone(*args: object, **kwargs: object) -> None:
        if drawn_in >= st.session_state.get(_FINISHED, 0):
            function(*args, **kwargs)

    return guarded(unless_gone, draws=False)


@contextmanager
def whole_run() -> Iterator[None]:
    """For the entry script. It counts the runs, by which `action` knows that a widget has left the page."""
    run = st.session_state[_STARTED] = st.session_state.get(_STARTED, 0) + 1
    with explaining():
        yield
    st.session_state[_FINISHED] = run


def permitted(make: Callable[[], File]) -> Callable[[], File]:
    """For a download's data. Streamlit makes it at the click, in a thread that knows nothing of who clicked."""
    permit = session.permit()

    def run() -> File:
        if not (permit and permit.holds()):
            raise UserError("A download was refused: this person's access has changed since the page was drawn.")
        return make()

    return run


def _in_words(error: Exception) -> str:
    return plain(in_plain_words(error)) if isinstance(error, UserError | OSError) else _fault(error)


def _fault(error: Exception) -> str:
    logger.error("A page failed", exc_info=error)
    return FAULT
