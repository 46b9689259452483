"""The rule for damage: a reader accounts for every record, or says that the file is damaged.

A fault that is known to lie within one record is a reject. A fault that may cost any other number
of records is damage: the reader gives all that it can save, and then raises.
"""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import ParamSpec

P = ParamSpec("P")


class DamageError(Exception):
    """A fault that costs an unknown number of records. The message names the cause."""


def reads_past_damage(
    split: Callable[P, Iterator[bytes | DamageError]],
) -> Callable[P, Iterator[bytes]]:
    """For a reader that yields its damage and reads on. The first is raised after the last record."""

    @wraps(split)
    def records(*arguments: P.args, **options: P.kwargs) -> Iterator[bytes]:
        damage = None
        try:
            for record in split(*arguments, **options):
                if isinstance(record, DamageError):
                    damage = damage or record
                else:
                    yield record
        except DamageError as error:
            damage = damage or error
        if damage:
            raise damage

    return records


def check_count(read: int, expected: int, what: str) -> None:
    """For a reader that has a second count, such as of opening tags, to hold its parser to."""
    if read < expected:
        raise DamageError(f"only {read:,} of {expected:,} {what} could be read")


def hole_in(record: bytes) -> DamageError | None:
    """A crash or a broken download leaves zeros, which join the start of one text to another's end."""
    if 0 in record and bytes(8) in record:
        return DamageError("part of the file is overwritten with zeros")
    return None
