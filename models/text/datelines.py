"""The place, day and agency that open a report: "LONDON (Reuters) - "."""

import re

NAME = r"[A-ZÀ-Þ][\w.'’-]{0,30}"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}\.?"
DAY = rf"(?:{_MONTH} \d\d?(?:st|nd|rd|th)?|\d\d? {_MONTH})(?:,? \d{{4}})?"
AGENCY = r"(?:REUTERS|Reuters|AFP|AP|EPA|EFE|PA|dpa|Xinhua|Getty|Associated Press|Bloomberg|Shutterstock)"
LETTER = re.compile(r"[^\W\d_]")

_PLACE = r"[A-ZÀ-Þ][A-ZÀ-Þ.'’]{2,30}+(?:[ /-][A-ZÀ-Þ][A-ZÀ-Þ.'’]{0,30}+){0,4}"
_REGION = rf"{NAME}(?:[ /]{NAME}){{0,3}}"
_WIRE = r"\([A-Z][\w .&/!'-]{1,30}\)"
_DASH = r"(?: ?(?:--+|[–—―]) ?| - ?|- )"
_DATELINE = re.compile(
    rf"{_PLACE}(?:, (?:the )?{_REGION}){{0,3}}(?:,? {DAY})?(?:,? ?(?:{_WIRE}|/\w+/))?{_DASH}"
    rf"|(?:{_REGION}(?:, {_REGION}){{0,2}},? )?(?:{DAY} )?{_WIRE}(?:{_DASH}|: )"
    rf"|(?:{_REGION}(?:, {_REGION})? )?\((?:CNN[\w ]*|{AGENCY})\) ?(?=[A-Z\"“])"
    # Without capitals or an agency, only the opening of a clause shows that this is no subject.
    rf"|{_REGION}(?:, {_REGION}){{0,2}} ?(?:--|[–—]) ?(?=(?:A|An|The|In|On|With|Several|Police) [^–—]*$)(?!.*--)"
    rf"|(?P<label>(?!POLICE|OFFICIAL|REPORT|STUDY){_PLACE}(?:, {_REGION}){{0,2}}(?:,? {DAY})?: )"
    r"|(?i:video|photos?|pictures?|image): "
)
_MARK = re.compile("[-–—―(:]")  # every dateline has one
_SPEAKER = re.compile(rf"^{_PLACE}: ", re.MULTILINE)


def dateline_length(sentence: str, article: str) -> int:
    """How many characters the opening "LONDON (Reuters) - " takes; 0 without one."""
    if not _MARK.search(sentence):
        return 0
    found = _DATELINE.match(sentence)
    # What continues in lower case is an aside, as in "NASA -- the agency -- said".
    if not found or not LETTER.search(sentence, found.end()) or sentence[found.end()].islower():
        return 0
    is_transcript = found["label"] and len(_SPEAKER.findall(article)) > 1
    return 0 if is_transcript else found.end()
