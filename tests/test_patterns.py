"""Every regular expression in the source takes time in proportion to its text.

Each is tried on texts made from its own parts: a way to reach a repeat, then that repeat's body
many times. The test compares the CPU time of a short and a long text, so no machine is too slow.
"""

import ast
import importlib
import re
import signal
import time
from functools import cache
from pathlib import Path
from re import _constants as op
from re import _parser

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("models", "pipelines", "storage", "transforms")
FLAGS_PLACE = {"compile": 1, "match": 2, "fullmatch": 2, "search": 2, "findall": 2, "finditer": 2, "split": 3, "sub": 4, "subn": 4}  # fmt: skip
ANCHORED = {"match", "fullmatch"}
ALPHABET = "a1A .\n-/\"<é,'_中\r"
SHORT, GROWTH = 2000, 8
NEGLIGIBLE = 0.001  # seconds for a short text; quadratic time takes longer
STUCK = 2  # seconds of CPU time, which only stop a pattern that would never end


class Local(str):
    """Stands in for a function's own variable, and for its attributes."""

    def __getattr__(self, name):
        return self


class Names(dict):
    """A module's names, imported only when one is asked for."""

    def __init__(self, module):
        self.module = module

    def __missing__(self, name):
        known = {**__builtins__, **vars(importlib.import_module(self.module))}
        return known.get(name, Local("x"))


def patterns_in(path):
    """Each pattern with its line, and whether the file only ever matches it at one place."""
    source = path.read_text()
    if not re.search(r"^\s{0,20}import re$", source, re.MULTILINE):
        return
    module = ".".join(("mainevent", *path.relative_to(ROOT).with_suffix("").parts))
    nodes = list(ast.walk(ast.parse(source)))
    names = Names(module.removesuffix(".__init__"))

    def value(node):
        return eval(ast.unparse(node), names)

    def is_anchored(name):
        owners = [n for n in nodes if isinstance(n, ast.Attribute)]
        uses = {n.attr for n in owners if getattr(n.value, "id", None) == name} - {"pattern"}
        return bool(uses) and uses <= ANCHORED

    for call in nodes:
        if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Attribute):
            continue
        function = call.func.attr
        if getattr(call.func.value, "id", None) != "re" or function not in FLAGS_PLACE:
            continue
        owner = next((n for n in nodes if isinstance(n, ast.Assign) and call in ast.walk(n)), None)
        name = getattr(owner.targets[0], "id", "") if owner else ""
        if function == "compile" and owner and owner.col_offset == 0:
            found = names[name]  # perhaps a table of patterns
            table = found.values() if isinstance(found, dict) else found
            for each in [found] if isinstance(found, re.Pattern) else table:
                if isinstance(each, re.Pattern):
                    yield call.lineno, each, is_anchored(name) or is_tried_by_match(name, nodes)
            continue
        flags = call.args[FLAGS_PLACE[function] :]
        flags += [each.value for each in call.keywords if each.arg == "flags"]
        yield call.lineno, re.compile(value(call.args[0]), *map(value, flags)), function in ANCHORED


def is_tried_by_match(name, nodes):
    """For a table of patterns: whether all that loops over it calls `match`."""
    loops = [
        ast.unparse(node)
        for node in nodes
        if isinstance(node, ast.GeneratorExp | ast.ListComp)
        and re.match(rf"{name}\b", ast.unparse(node.generators[0].iter))
    ]
    calls = {call for loop in loops for call in re.findall(r"\.(\w+)\(", loop)} & set(FLAGS_PLACE)
    return bool(calls) and calls <= ANCHORED


@cache
def characters_of(kind, argument):
    """A few characters that one part of a pattern accepts."""
    part = _parser.SubPattern(_parser.State(), [(kind, argument)])
    part.state.flags = re.UNICODE
    accepts = re._compiler.compile(part).match
    members = argument if kind is op.IN else [(kind, argument)]
    own = [chr(x if k is op.LITERAL else x[0]) for k, x in members if k in (op.LITERAL, op.RANGE)]
    return list(dict.fromkeys(filter(accepts, [*own[:3], *ALPHABET])))[:5] or [""]


def explore(parts, prefix, attacks):
    """Texts that match the parts. Adds a (prefix, body) to `attacks` for each repeat among them."""
    texts = [""]
    for kind, argument in parts:
        before = prefix + texts[0]
        if kind in (op.LITERAL, op.NOT_LITERAL, op.ANY, op.IN):
            options = characters_of(kind, tuple(argument) if kind is op.IN else argument)
        elif kind is op.BRANCH:
            branches = [explore(branch, before, attacks) for branch in argument[1]]
            options = [branch[0] for branch in branches] + branches[0][1:]
        elif kind in (op.SUBPATTERN, op.ATOMIC_GROUP):
            options = explore(argument[-1] if kind is op.SUBPATTERN else argument, before, attacks)
        elif kind in (op.MAX_REPEAT, op.MIN_REPEAT, op.POSSESSIVE_REPEAT):
            least, most, body = argument
            bodies = explore(body, before, attacks)
            if most > 1:
                attacks.update((before, body) for body in bodies if body)
            options = [bodies[0] * least, *(body * max(least, 1) for body in bodies)]
        else:
            if kind in (op.ASSERT, op.ASSERT_NOT):
                explore(argument[1], before, attacks)
            continue
        texts = [text + options[0] for text in texts] + [texts[0] + each for each in options[1:]]
        texts = list(dict.fromkeys(texts))[:8]
    return texts


def hard_texts(pattern):
    """Each as a start, and a piece to repeat."""
    attacks = {("", character) for character in ALPHABET}
    explore(_parser.parse(pattern.pattern, pattern.flags), "", attacks)
    return sorted(attacks | {("", prefix + body) for prefix, body in attacks})


def seconds(pattern, is_anchored, start, piece, length):
    text = start + piece * (length // len(piece)) + "\0!"
    if isinstance(pattern.pattern, bytes):
        text = text.encode("latin-1", "replace")
    started = time.thread_time()
    (pattern.match if is_anchored else pattern.findall)(text)
    return time.thread_time() - started


def slow_text(pattern, is_anchored):
    """A text on which the time grows much faster than the length, if one is found."""

    def give_up(*_):
        raise TimeoutError

    previous = signal.signal(signal.SIGVTALRM, give_up)
    try:
        for start, piece in hard_texts(pattern):
            signal.setitimer(signal.ITIMER_VIRTUAL, STUCK)
            attempt = (pattern, is_anchored, start, piece)
            if seconds(*attempt, SHORT) > NEGLIGIBLE and all(
                seconds(*attempt, GROWTH * SHORT) > 3 * GROWTH * seconds(*attempt, SHORT)
                for _ in range(3)
            ):
                return start, piece
    except TimeoutError:
        return start, piece
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    return None


@pytest.mark.parametrize("package", PACKAGES)
def test_every_pattern_takes_linear_time(package):
    slow = {
        f"{path.relative_to(ROOT)}:{line}": text
        for path in sorted((ROOT / package).rglob("*.py"))
        for line, pattern, is_anchored in patterns_in(path)
        if (text := slow_text(pattern, is_anchored))
    }
    assert not slow


def test_patterns_are_found():
    found = list(patterns_in(ROOT / "models/text/furniture.py"))
    assert len(found) > 20


@pytest.mark.parametrize("pattern", [r"\n\s*Sec", r"<a .*?>", r"key=\d+\d+;"])
def test_a_slow_pattern_is_noticed(pattern):
    assert slow_text(re.compile(pattern), is_anchored=False)
