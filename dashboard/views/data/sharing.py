"""Who may view the open analysis, and what viewers see of it."""

from pathlib import Path
from typing import Any

import streamlit as st

from dashboard import session
from dashboard.guard import action
from dashboard.shell.access import sign_in_list, viewers_of
from dashboard.widgets.elements import panel
from dashboard.wording import counted, plain
from engine.analysis.sharing.choices import change_sharing, read_sharing
from engine.insights.reviews.search import own_columns

_SAVES = "sharing saves"


def render() -> None:
    folder = session.current().root
    who, what = st.columns(2)
    with who:
        _who(folder)
    with what:
        _what(folder)


def _who(folder: Path) -> None:
    people, viewers = sign_in_list(), viewers_of(folder)
    listed = [email for email, role in people.roles.items() if role == "viewer"] if people else []
    with panel(
        f"Shared with {counted(len(viewers), 'viewer') if viewers else 'no viewer'}",
        "A viewer who signs in sees only the analyses shared with them. A change holds from their next click.",
    ):
        st.multiselect(
            "Viewers",
            list(dict.fromkeys((*viewers, *listed))),
            viewers,
            placeholder="Choose or type an e-mail address",
            accept_new_options=True,
            **_saving(folder, "viewers", viewers),
        )
        if not people:
            st.caption("This dashboard has no sign-in. To let viewers in, start it with `--sign-in FILE`.")
        elif unlisted := [email for email in viewers if email not in people.roles]:
            st.warning(f"To let them in, add them to `viewers` in the sign-in file: {plain(', '.join(unlisted))}")


def _what(folder: Path) -> None:
    shown, columns = read_sharing(folder), session.ask(own_columns)
    with panel(
        "Viewers see figures and quotes, and no guest's name",
        "The same holds in read-only mode, in all that they download, and in what you send. Show them more:",
    ):
        st.multiselect(
            "Other columns of your files",
            list(dict.fromkeys((*columns, *shown.columns))),
            shown.columns,
            placeholder="None" if columns else "Your files have no other columns",
            help="Viewers can list a shared column's values, and filter the reviews by them.",
            **_saving(folder, "columns", shown.columns),
        )
        st.toggle(
            "Names of staff",
            shown.staff_names,
            help="Otherwise the names that the analysis found are blanked in quotes, and not listed.",
            **_saving(folder, "staff_names", shown.staff_names),
        )
        st.toggle(
            "The text of owners' replies",
            shown.replies,
            help="The reviewer's name is blanked in it, but a reply may call a guest by a name that the file lacks.",
            **_saving(folder, "replies", shown.replies),
        )
        st.toggle(
            "Your notes on handled reviews and on actions",
            shown.notes,
            help="They are shown as you typed them, with any names.",
            **_saving(folder, "notes", shown.notes),
        )
        if not shown.staff_names and not session.current().has("staff_mentions"):
            st.warning("Staff have not been looked for yet, so their names still show in quotes. Update the analysis.")


def _saving(folder: Path, name: str, stored: object) -> dict[str, Any]:
    """A widget's key and callback. The key changes with what is stored, so the widget shows nothing else."""
    key = f"sharing {folder} {name} {stored} {st.session_state.get(_SAVES, 0)}"

    def save() -> None:
        st.session_state[_SAVES] = st.session_state.get(_SAVES, 0) + 1
        change_sharing(folder, **{name: st.session_state[key]})

    return {"key": key, "on_change": action(save)}
