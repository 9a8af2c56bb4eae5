"""Who may see the dashboard, and who may change anything."""

import importlib.util
import ipaddress
import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, get_args
from urllib.parse import urlsplit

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
        return cls(host, roles)

    def role_of(self, email: object, verified: object) -> Role | None:
        """An address that the provider marks as unverified could be anyone's."""
        return None if str(verified).lower() == "false" else self.roles.get(str(email).lower())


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
