"""Guesses that could be wrong. The page asks them; the command and the API stop, and name the option."""

from typing import Any

from engine.errors import UserError


class Question(UserError):
    """`answers` gives, for each answer's label, the fields of ReadOptions that it sets.

    The error's message is the `reason` and then the `advice` on how to answer with an option.
    """

    def __init__(self, title: str, *, reason: str, advice: str, answers: dict[str, dict[str, Any]]) -> None:
        super().__init__(f"{reason} {advice}")
        self.title, self.reason, self.answers = title, reason, answers
