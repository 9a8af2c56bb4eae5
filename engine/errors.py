"""Errors whose message is written for the person using the product."""


class UserError(ValueError):
    """Something the user can put right; the message names the cause."""


class CannotRun(UserError):
    """The data lacks what a stage needs; the message says what."""
