"""Recognises a news database's export of many articles, which is laid out for print."""

import re
from collections import Counter
from collections.abc import Iterator
from io import BufferedReader

from .damage import DamageError
from .format import Format, Hints

_TAG = re.compile(rb"<[^<>]*+>")
# Lines that stand once in each article from LexisNexis, ProQuest and Factiva.
_NUMBERED = re.compile(
    rb"\d++ of \d++ documents|do[ck]ument \d++ (?:of|von|de) \d++|document [a-z\d]{24,26}"
)
_REPEATED = (b"end of document", b"load-date:", b"proquest document id:")
# A quick test for those lines, which the `document.` of a page's scripts does not pass.
_RARE = (b"load-date:", b"proquest")
_LINE_END_OR_NUMBER = re.compile(
    rb"ument(?:s?(?:[<\r\n&\xc2]|\Z|\s++(?:[<\d&\xc2]|\Z|[a-z\d]{24}))|s?[ \t]++[\r\n])"
)


def refuse_export(data: bytes) -> None:
    """`data` is text or HTML."""
    data = data.lower()
    if not (_LINE_END_OR_NUMBER.search(data) or any(mark in data for mark in _RARE)):
        return
    lines = _TAG.sub(b"\n", data).replace(b"&nbsp;", b" ").replace(b"\xc2\xa0", b" ").splitlines()
    marked = Counter(
        b" ".join(line.split()) for line in lines if b"ument" in line or b"load-" in line
    )
    count = max(
        sum(1 for line in marked if _NUMBERED.fullmatch(line)),
        *(sum(n for line, n in marked.items() if line.startswith(mark)) for mark in _REPEATED),
    )
    if count > 1:
        raise DamageError(
            f"the file is a news database's export of {count:,} articles:"
            " export them as a table, or one to a file"
        )


def refusing_exports(kind: Format) -> Format:
    """For a format that takes a whole file for one article."""

    def split(stream: BufferedReader, hints: Hints) -> Iterator[bytes]:
        for record in kind.split(stream, hints):
            refuse_export(record)
            yield record

    return kind._replace(split=split)
