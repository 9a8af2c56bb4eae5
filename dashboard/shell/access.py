"""Who may see the dashboard, which analyses and how much of them, and who may change anything."""

import importlib.util
import ipaddress
import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self, get_args
from urllib.parse import urlsplit

from dashboard.shell.server import EXTRA_FOLDER
from engine.analysis.sharing.choices import Shown, read_sharing
from engine.errors import UserError

SIGN_IN_FILE = "AFTERTASTE_SIGN_IN"  # how the command tells the server's script
READ_ONLY = "AFTERTASTE_READ_ONLY"

Role = Literal["analyst", "viewer"]
_AUTH_KEYS = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
_SHORTEST_SECRET = 32


@dataclass(frozen=True)
class SignIn:
    """A TOML file with Streamlit's `[auth]` table, and e-mail addresses as `analysts` and `viewers` in `[people]`."""

    host: str
    roles: dict[str, Role]
    addresses_are_verified: bool  # the analyst vouches for a provider that does not say so itself

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            stored = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise UserError(f"{path} is not valid TOML: {error}") from None
        auth, people = stored.get("auth", {}), stored.get("people", {})
        if missing := [key for key in _AUTH_KEYS if not auth.get(key)]:
            raise UserError(f"{path} lacks {', '.join(missing)} under [auth].")
        if len(auth["cookie_secret"]) < _SHORTEST_SECRET:
            raise UserError(
                f"cookie_secret must be {_SHORTEST_SECRET} random characters or more: whoever guesses it is in."
            )
        roles: dict[str, Role] = {}
        for role in get_args(Role):
            listed = people.get(f"{role}s", [])
            roles |= {address.strip().lower(): role for address in ([listed] if isinstance(listed, str) else listed)}
        if not roles:
            raise UserError(f"{path} lets nobody in. List e-mail addresses as analysts or viewers under [people].")
        if not (host := urlsplit(auth["redirect_uri"]).hostname):
            raise UserError("redirect_uri must be the dashboard's address, ending in /oauth2callback.")
        return cls(host, roles, people.get("addresses_are_verified") is True)

    def role_of(self, email: object, verified: object) -> Role | None:
        return self.roles.get(str(email).lower()) if self.trusts(verified) else None

    def trusts(self, verified: object) -> bool:
        """An address that the provider has not verified could be anyone's. Some providers say "true" as text."""
        return self.addresses_are_verified if verified is None else str(verified).lower() == "true"


def sign_in_list() -> SignIn | None:
    """Read anew each time, so that taking someone off it needs no restart. None if the server has no sign-in."""
    return SignIn.read(Path(file)) if (file := os.environ.get(SIGN_IN_FILE)) else None


def named_analysis() -> Path | None:
    """The one on the command line."""
    return Path(folder).resolve() if (folder := os.environ.get(EXTRA_FOLDER)) else None


def viewers_of(folder: Path) -> tuple[str, ...]:
    """Those whom the analyst chose. Until then, the analysis on the command line is for every viewer on the list."""
    if (chosen := read_sharing(folder).viewers) is not None:
        return chosen
    people = sign_in_list() if folder.resolve() == named_analysis() else None
    return tuple(email for email, role in people.roles.items() if role == "viewer") if people else ()


@dataclass(frozen=True)
class Visitor:
    """What the identity provider said about a person, if there is one."""

    email: str | None = None
    verified: object = None

    def permit(self, folder: Path | None = None) -> "Permit | None":
        """What they may do just now in that analysis or, with none, in the dashboard. None keeps them out."""
        people = sign_in_list()
        role = people.role_of(self.email, self.verified) if people else "analyst"
        if role is None:
            return None
        if role == "analyst" and not os.environ.get(READ_ONLY):
            return Permit(self, folder, can_edit=True)
        if folder is None:
            return Permit(self, None)
        if role == "viewer":
            allowed = str(self.email).lower() in viewers_of(folder)
        else:
            allowed = named_analysis() in (None, folder.resolve())
        return Permit(self, folder, shown=read_sharing(folder).shown) if allowed else None


@dataclass(frozen=True)
class Permit:
    """What a page was drawn under."""

    visitor: Visitor
    folder: Path | None
    can_edit: bool = False
    shown: Shown = field(default_factory=Shown)  # to one who cannot edit

    def holds(self) -> bool:
        return self.visitor.permit(self.folder) == self


def sharing_options(host: str | None, sign_in: Path | None, *, read_only: bool) -> dict[str, object]:
    """The Streamlit settings for listening on `host`. Beyond loopback, that is refused without sign-in."""
    if host and not _is_loopback(host) and not sign_in:
        raise UserError(
            f"Listening on {host} would show every review and reviewer to anyone who can reach this computer. "
            "Add --sign-in FILE, naming your identity provider and the people allowed in (see docs/sharing.md)."
        )
    options: dict[str, object] = {"server.address": host} if host else {}
    if sign_in:
        public_host = SignIn.read(sign_in).host
        if not importlib.util.find_spec("authlib"):
            raise UserError("Sign-in needs the extra “sharing”: pip install '.[sharing]'")
        os.environ[SIGN_IN_FILE] = str(sign_in.resolve())
        options |= {
            "secrets.files": [str(sign_in.resolve())],
            "server.allowedHosts": [public_host],
            "browser.serverAddress": public_host,
        }
    if read_only:
        os.environ[READ_ONLY] = "1"
    return options


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
