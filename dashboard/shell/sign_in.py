"""Lets in only the people on the list, when the dashboard is shared."""

import streamlit as st

from dashboard import session
from dashboard.shell.access import SignIn, Visitor, sign_in_list
from dashboard.wording import plain


def admit() -> None:
    """Records what this person may do, or ends the script here."""
    people = sign_in_list()
    known = bool(people and st.user.get("is_logged_in"))
    visitor = Visitor(str(st.user.get("email", "This account")), st.user.get("email_verified")) if known else Visitor()
    if not session.admit(visitor):
        st.title("Aftertaste", anchor=False)
        if people and known:
            st.error(_refusal(visitor, people))
        st.button("Sign out" if known else "Sign in", type="primary", on_click=st.logout if known else st.login)
        st.stop()
    if people:
        st.sidebar.button("Sign out", type="tertiary", icon=":material/logout:", on_click=st.logout)


def _refusal(visitor: Visitor, people: SignIn) -> str:
    if people.trusts(visitor.verified):
        return f"{plain(visitor.email)} is not on the list of people who may see this dashboard."
    return (
        f"Your identity provider does not say that {plain(visitor.email)} is verified. "
        "Verify the address there, or ask the analyst who runs this dashboard."
    )
