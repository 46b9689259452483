"""The errors that users are meant to read: each message is one line that names the fix."""

from importlib.util import find_spec


class MainEventError(Exception):
    """The work could not be done."""


class UsageError(MainEventError, ValueError):
    """An option or argument is wrong."""


class RejectedError(MainEventError, ValueError):
    """One article cannot be used. `reason` names the counter and fills the reject's column."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}"


def require(extra: str, *modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise MainEventError(f"this needs {missing[0]}: install mainevent with its `{extra}` extra")
