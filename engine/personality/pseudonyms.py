"""Names to show in place of a reviewer's own."""

import hashlib


def pseudonym(user_id: str) -> str:
    """As in "Guest 3FA9-C1". The same id gets the same name on every page."""
    code = hashlib.sha256(user_id.encode(errors="replace")).hexdigest().upper()
    return f"Guest {code[:4]}-{code[4:6]}"
