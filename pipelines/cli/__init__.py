"""The `mainevent` command."""

import argparse
import io
import logging
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import NoReturn

from ...models.errors import MainEventError, UsageError
from ...models.runtime.stores import refuse_secrets
from ...storage.outcome import UNFINISHED, WRONG_USAGE
from ..runner.logs import cause_of, configure_logs
from ..terminal import discard_output, printable
from . import evaluate, extract, label, outline, report, run, train

_COMMANDS = {
    "run": run,
    "extract": extract,
    "evaluate": evaluate,
    "report": report,
    "label": label,
    "outline": outline,
    "train": train,
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    configure_logs()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a scheduler's locale may know only ASCII
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        arguments = _parse(list(sys.argv[1:] if argv is None else argv))
        return _COMMANDS[arguments.command].main(arguments)
    except BrokenPipeError:  # as after `| head`
        discard_output()
        return 0
    except (MainEventError, OSError) as error:
        _complain(str(error))
        return WRONG_USAGE if isinstance(error, UsageError) else UNFINISHED
    except Exception as error:  # each store's client has its own, outside OSError
        logging.getLogger("traceback").exception("unexpected")
        _complain(f"{type(error).__name__}: {cause_of(error)} (MAINEVENT_LOG=info shows where)")
        return UNFINISHED
    except KeyboardInterrupt:
        _complain("interrupted")
        return UNFINISHED


def _complain(message: str) -> None:
    print(f"mainevent: {printable(message)}", file=sys.stderr)


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = _Parser(prog="mainevent", description="Says what happened in each news article.")
    parser.add_argument("--version", action="version", version=version("mainevent"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module in _COMMANDS.items():
        module.configure(commands.add_parser(name, help=module.__doc__, description=module.__doc__))
    split = argv.index("--") if "--" in argv else len(argv)
    for argument in argv[:split]:  # before any message can repeat one
        refuse_secrets(argument)
    arguments = parser.parse_args(argv[:split])
    if argv[split + 1 :] and "beam_options" not in arguments:
        raise UsageError(f"{arguments.command} takes no Beam options")
    arguments.beam_options = argv[split + 1 :]
    return arguments
