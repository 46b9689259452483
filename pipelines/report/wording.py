"""Plain words for the codes of an output."""

from datetime import date

import pycld2

_LANGUAGES = {code: name.replace("_", " ").title() for name, code in pycld2.LANGUAGES}
_LANGUAGES |= {"he": "Hebrew", "jv": "Javanese", "nn": "Norwegian Nynorsk"}

REJECT_REASONS = {
    "invalid_json": "Not valid JSON",
    "not_an_object": "JSON that is not an object",
    "invalid_row": "A broken row of a table",
    "invalid_markup": "Broken markup",
    "invalid_record": "A broken record",
    "invalid_encoding": "In the wrong character encoding",
    "too_large": "Too large",
    "too_deep": "Nested too deeply",
    "index_page": "A list of teasers, not an article",
    "not_a_page": "Not a whole web page",
    "missing_text": "No field with text",
    "invalid_text": "A text field that holds no text",
    "empty_text": "A text without words",
    "only_furniture": "Only bylines, captions or notices",
    "robot_check": "A check for robots instead of the article",
    "paywall": "A paywall instead of the article",
    "region_notice": "Not available in the crawler's region",
    "placeholder": "A placeholder instead of the article",
    "method_failed": "The summariser failed",
}
ABSTRACT_STATUSES = {
    "generated": "Written by the model",
    "title": "The title, which says it best",
    "not_english": "Left whole: not in English",
    "other_language": "Left whole: not in the model's languages",
    "too_long": "Left whole: too long for the model",
    "cut_off": "Left whole: the abstract ran too long",
    "too_little_kept": "Left whole: too few words were kept",
    "unsure": "Left whole: the model was unsure",
    "vetoed": "Left whole: a cut could change the claim",
    "already_short": "Left whole: already short",
    "empty": "Left whole: the model wrote nothing",
    "not_shorter": "Left whole: the abstract was no shorter",
    "unsupported_name": "Left whole: the model made up a name",
    "unsupported_number": "Left whole: the model made up a number",
    "failed": "Left whole: the model failed",
}
FURNITURE = {
    "byline": "Bylines",
    "contributors": "Lists of contributors",
    "source": "Source and tag lines",
    "time_stamp": "Time stamps",
    "editors_note": "Editors' notes",
    "credit": "Picture credits",
    "caption": "Captions",
    "highlights": "Lists of highlights",
    "advertisement": "Advertisements",
    "control": "Buttons",
    "share": "Requests to share",
    "sign_up": "Requests to sign up",
    "related_link": "Links to other articles",
    "address": "Web addresses",
    "cookies": "Cookie notices",
    "copyright": "Copyright notices",
    "disclaimer": "Disclaimers",
    "cut_marker": "Marks of a shortened text",
    "label": "Short labels",
    "no_words": "Lines without words",
    "robot_check": "Checks for robots",
    "paywall": "Paywall notices",
    "region_notice": "Notices about regions",
    "placeholder": "Placeholders",
}
STAGES = {
    "read": "Reading the input",
    "extract": "Finding events and summaries",
    "abstract": "Writing abstracts",
    "write": "Storing the rows",
    "stories": "Grouping into stories",
}
SETTINGS = {
    "methods": "Summary methods",
    "method_versions": "Versions of the methods",
    "event_models": "Own models of events",
    "story_model": "Own model of stories",
    "across_languages": "One story for all languages",
    "length": "Length of a summary",
    "abstract": "Abstracts",
    "abstract_version": "Version of their model",
    "section_weights": "Version of the section weights",
    "stories": "Grouping into stories",
    "field": "Renamed input fields",
    "keep": "Kept input fields",
    "dates": "Order of day and month",
    "encoding": "Encoding of the input",
    "previous": "The night before",
}


def in_words(code: str, known: dict[str, str]) -> str:
    return known.get(code) or code.replace("_", " ").capitalize()


def language_name(code: str) -> str:
    return _LANGUAGES.get(code, code)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def day_in_words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
