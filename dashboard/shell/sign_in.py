"""Lets in only the people on the list, when the dashboard is shared."""

import os
from pathlib import Path

import streamlit as st

from dashboard import session
from dashboard.shell.access import READ_ONLY, SIGN_IN_FILE, Role, SignIn
from dashboard.wording import plain


def admit() -> None:
    """Records whether this person may edit, or ends the script here."""
    role = _signed_in(Path(file)) if (file := os.environ.get(SIGN_IN_FILE)) else "analyst"
    st.session_state[session.CAN_EDIT] = role == "analyst" and not os.environ.get(READ_ONLY)


def _signed_in(file: Path) -> Role:
    """The list is read on every run, so taking someone off it needs no restart."""
    known, email = st.user.get("is_logged_in"), st.user.get("email", "This account")
    role = SignIn.read(file).role_of(email, st.user.get("email_verified")) if known else None
    if role is None:
        st.session_state[session.CAN_EDIT] = False
        st.title("Aftertaste", anchor=False)
        if known:
            st.error(f"{plain(email)} is not on the list of people who may see this dashboard.")
        st.button("Sign out" if known else "Sign in", type="primary", on_click=st.logout if known else st.login)
        st.stop()
    st.sidebar.button("Sign out", type="tertiary", icon=":material/logout:", on_click=st.logout)
    return role
