"""Page furniture: the bylines, captions and notices that come with scraped news."""

import re
from collections.abc import Sequence

from .datelines import LETTER
from .furniture_rules import CAPTION, CREDIT, HIGHLIGHTS, LABEL, LINES
from .reporting import names_its_source, tells_news
from .words import count_words

NO_WORDS = "no_words"
_RULES = {rule.name: re.compile(rule.pattern) for rule in (*LINES, CAPTION, HIGHLIGHTS)}
# One quick test for all rules. It gives up at once on the commonest openings of prose.
_ANY_RULE = re.compile(
    r"(?!(?:He|She|They|But|And|I|His|Her|There|Mr|When|After|However,) |['\"‘“])"
    f"(?:{'|'.join(rule.pattern for rule in _RULES.values())})"
)
_CREDIT = re.compile(CREDIT.pattern)
_LABEL = re.compile(LABEL.pattern)
_CLOSED = re.compile(r"""[.!?…。！？؟।۔]["'”“’»«)\]」]{0,3}$""")
_LONGEST_CAPTION = 600  # characters; a longer paragraph is body text with a credit run into it
_LONGEST_POINT = 200  # characters
_LONGEST_LABEL = 3  # words
BULLETS = ("- ", "* ", "• ")

Names = list[str | None]  # for each sentence, the rule that drops it


def furniture_in(paragraph: Sequence[str], language: str | None = "en") -> Names:
    """Judges the sentences of one paragraph."""
    names = list(map(_rule_for, paragraph))
    if not any(names) or sum(map(len, paragraph)) > _LONGEST_CAPTION:
        return names
    if names[0] == CAPTION.name:
        return [name or CAPTION.name for name in names]
    # Only in English can a caption be told from news that has a credit beside it.
    if names[-1] == CREDIT.name and language == "en" and not tells_news(paragraph[0]):
        return [
            name or (None if tells_news(sentence) else CAPTION.name)
            for name, sentence in zip(names, paragraph, strict=True)
        ]
    return names


def furniture_in_article(article: Sequence[Sequence[str]], language: str | None) -> list[Names]:
    """Judges each paragraph, then the lines that only the rest of the article shows to be furniture."""
    names = [furniture_in(paragraph, language) for paragraph in article]
    has_body = any(
        not name and _is_closed(sentence) and not sentence.startswith(BULLETS)
        for paragraph, own in zip(article, names, strict=True)
        for sentence, name in zip(paragraph, own, strict=True)
    )
    if not has_body:  # so what stands beside a credit is the article, and no caption
        return [furniture_in(paragraph, None) for paragraph in article]
    in_highlights = False
    for paragraph, own in zip(article, names, strict=True):
        line, is_alone = paragraph[0], len(paragraph) == 1
        if is_alone and in_highlights and _is_point(line):
            own[0] = HIGHLIGHTS.name
        elif (
            is_alone
            and not own[0]
            and line[-1] != "."
            and _LABEL.match(line)
            and count_words(line) <= _LONGEST_LABEL
        ):
            own[0] = LABEL.name
        in_highlights = own[-1] == HIGHLIGHTS.name
    return names


def is_bracketed_furniture(text: str) -> bool:
    """For a bracket that ends a paragraph, which may follow the news without a full stop."""
    return _rule_for(text) in (CREDIT.name, "cut_marker")


def _rule_for(sentence: str) -> str | None:
    if not sentence[:1].isalpha() and not LETTER.search(sentence):
        return NO_WORDS
    if _ANY_RULE.match(sentence) and not names_its_source(sentence):
        return next(name for name, rule in _RULES.items() if rule.match(sentence))
    may_be_credit = "/" in sentence or ":" in sentence or sentence[-1] not in ".?!'\"’”"
    if may_be_credit and _CREDIT.match(sentence):
        is_news = sentence[-1] == "." and sentence.count(" ") > 4 and tells_news(sentence)
        return None if is_news else CREDIT.name  # "Video: A gunman killed four people."
    return None


def _is_closed(sentence: str) -> bool:
    return bool(_CLOSED.search(sentence[-4:]))


def _is_point(line: str) -> bool:
    return len(line) <= _LONGEST_POINT and (line.startswith(BULLETS) or not _is_closed(line))
