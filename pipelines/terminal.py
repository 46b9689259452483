"""Shows results to a person. Article text is shown as text, never obeyed as markup or escapes."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager


def printable(text: str) -> str:
    """One line, with any control character spelt out, as in \\x1b."""
    return text if text.isprintable() else "".join(map(_visible, text))


def _visible(character: str) -> str:
    if character.isprintable():
        return character
    is_control = character < "\xa0" and not character.isspace()
    return f"\\x{ord(character):02x}" if is_control else " "


def show(text: str) -> bool:
    """Prints, and returns whether anyone is still reading: after `| head`, nobody is."""
    try:
        print(text, flush=True)
    except BrokenPipeError:
        discard_output()
        return False
    return True


def discard_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def by_count(counts: Mapping[str, int]) -> str:
    return ", ".join(
        f"{name} {count:,}" for name, count in sorted(counts.items(), key=lambda item: -item[1])
    )


@contextmanager
def progress_bar(label: str, total: int | None) -> Iterator[Callable[..., None]]:
    """Yields a function that sets how much is done, and perhaps a new total. Draws only on a terminal."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    with progress.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done, total=None: bar.update(task, completed=done, total=total)


def aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        printable(
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        )
        for row in rows
    ]
