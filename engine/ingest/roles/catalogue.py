"""The roles in roles.toml, and how well a column's name suits each."""

from pathlib import Path

from pydantic import BaseModel

from engine.errors import UserError
from engine.ingest.headers import Header
from engine.resources import read_toml

VAGUE = 0.6
_COST_OF_UNKNOWN_WORD = 0.08
_COST_OF_STRAY_MEANING = 0.12
_HARMLESS = frozenset({"data", "original"})  # beside any role
# A question about one of these does not ask for the overall rating, whatever else it says.
ASPECTS = frozenset({"food", "service", "atmosphere", "price", "aspect"})


class Role(BaseModel, frozen=True, extra="forbid"):
    label: str
    aliases: tuple[str, ...] = ()
    names: dict[str, float]
    also: frozenset[str]
    test: str
    strict: str | None = None
    wary: bool = False
    round: int
    of_venue: bool = False

    def suggested_by(self, header: Header) -> tuple[float, float]:
        """The weight of the best of `names` that a header has, and that weight less what speaks against it."""
        best = (0.0, 0.0)
        for name, weight in self.names.items():
            wanted = set(name.split())
            stray = len(header.meanings - _HARMLESS - (wanted | self.also if wanted else set()))
            if wanted <= header.meanings and (header.question or not stray):  # questions mention many things
                doubt = _COST_OF_UNKNOWN_WORD * min(header.unknown, 3) + _COST_OF_STRAY_MEANING * min(stray, 3)
                spare_words = 0.01 * len(header.meanings - wanted)
                best = max(best, (weight, weight * (1 - doubt - spare_words)))
        return best


ROLES = {name: Role(**role) for name, role in read_toml(Path(__file__).with_name("roles.toml")).items()}
VENUE_ROLES = tuple(name for name, role in ROLES.items() if role.of_venue)


def role_called(name: str) -> str:
    """The role that a user means by `name`."""
    name = name.strip().lower().replace("-", "_")
    for key, role in ROLES.items():
        if name == key or name in role.aliases:
            return key
    raise UserError(f'"{name}" is not a role. The roles are: {", ".join(ROLES)}.')
