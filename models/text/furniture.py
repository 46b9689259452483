"""Page furniture: the bylines, captions, datelines and notices that come with scraped news."""

import re
from collections.abc import Sequence

_NAME = r"[A-ZÀ-Þ][\w.'’-]*"
_NAMES = rf"{_NAME}(?:(?:,? and|,| &| e| de| da| van| von| for)? {_NAME}){{1,12}}"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}\.?"
_DAY = rf"(?:{_MONTH} \d\d?(?:st|nd|rd|th)?|\d\d? {_MONTH})(?:,? \d{{4}})?"
_WEEKDAY = r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
_CLOCK = r"\d\d?[:.]\d\d(?::\d\d)? ?(?i:[ap]\.?m\.?)?(?: [A-Z]{2,4})?"
_STAMP = rf"(?:(?:{_DAY}|{_WEEKDAY}|{_CLOCK}|\d+[-/.]\d+[-/.]\d+|at|on|\d+ \w+ ago)[ ,|·-]*){{1,6}}"
_AGENCY = (
    r"(?:REUTERS|Reuters|AFP|AP|EPA|EFE|PA|Xinhua|Getty|Associated Press|Bloomberg|Shutterstock)"
)
_PICTURE = r"(?:photo(?:graph)?s?|images?|pictures?|illustration|graphic|video|foto|imagem|credits?|caption)"
_NETWORK = r"(?:facebook|twitter|x|instagram|linkedin|whatsapp|pinterest|reddit|telegram|e-?mail|messenger)"

# A sentence that opens like this is furniture.
_NOTICE = re.compile(
    "|".join(
        (
            # Bylines and time stamps.
            rf"(?:[Bb]y|BY|Por|(?:Written|Posted|Story|Reported) by)[ :.]+{_NAMES}"
            rf"(?: ?[|(–—-].{{0,80}}|,? {_STAMP}|, (?:[a-z]+ ){{0,2}}(?:correspondent|reporter|editor|writer))?[ .]*$",
            r"\(?(?i:(?:additional )?(?:reporting|writing|editing|compiled) by) [A-Z]",
            r"(?i:source|editor|authors?|byline|tags?|filed under|fonte) ?:",
            rf"(?:{_STAMP})?(?:(?i:(?:first |last )?(?:published|updated|posted|modified))[ :.]*{_STAMP})?[ .]*$",
            r"\(?(?i:editor['’]?s['’]? note|eds|ednotes?|correction|disclaimer) ?:|\(Th(?:is|e) (?:story|version|article) ",
            # Players, galleries and advertisements.
            r"(?i:advert(?:isement)?|sponsored(?: content)?|publicidade|loading|comments?|print|menu|photo|"
            r"video player(?: close)?|slideshow \(.*|(?:hide|show) caption.*|\d+ min(?:ute)?s? read|"
            r"(?:story|article) continues.*|skip to .{0,20}|scroll down for .{0,20}|"
            r"media playback is .*|enlarge this image.*|continue reading.*|(?:read|see|show) more)[ .…]*$",
            r"(?i:file|image):\S.*\.(?i:jpe?g|png|svg|gif)|(?:https?://|www\.)\S+$",
            # Calls to share, follow, subscribe or read on.
            rf"(?i:(?:(?:share|tweet|pin|save|print|copy link|{_NETWORK})"
            r"(?: (?:this|it|on|via|to|with|by|article|story|post|page))*[ :|,/.!]*){1,12}$)",
            rf"(?i:(?:share|like) this (?:article|story|post|page)|(?:follow|like|find|join|chat with) (?:us|@\w+)\b|"
            rf"follow .{{1,40}} on {_NETWORK}\b|(?:click|tap) here|find out what.s happening in the world|.{0, 30} is not responsible for the content of|please (?:enable|subscribe|log ?in|sign)|"
            r"(?:sign up|subscribe|register|log ?in|sign in) (?:for|to|now|here|today)\b|"
            r"(?:download|get) (?:our|the) .{0,30}(?:app|newsletter)\b|already a (?:subscriber|member)|.{0,40}\bsign up for (?:digital|unlimited) access|"
            r"(?:read (?:more|also|next)|(?:see )?also(?: read)?|related(?: \w+)?|watch|more|"
            r"(?:leia|veja) (?:mais|também)) ?[:|>»])",
            # Cookies and rights.
            r"(?i:(?:we|(?:this|our) (?:web ?)?site)(?: and our partners)?(?: also)? uses? cookies|"
            r"(?:accept|reject|manage|allow)(?: all| your)? cookies|cookies? (?:policy|settings|notice)\b[ .]*$|"
            r"by (?:continuing|using|clicking|browsing|signing up)\b.{0,120}\byou (?:agree|accept|consent)|"
            r"(?:este site|nós) (?:usa|utiliza)\w* cookies|(?:usamos|utilizamos) cookies|"
            r"your browser (?:does not|doesn't|is not)|javascript is (?:disabled|required)|"
            r"©|copyright (?:©|\(c\)|\d{4})|all rights reserved|todos os direitos reservados|"
            r"this (?:material|content) may not be|the content.{0,90} (?:in|on) this (?:web)?site|this (?:article|story) (?:was|is|has been|first|originally) "
            r"(?:originally|first|updated|part of|published|appeared)|it is a condensed version of)",
        )
    )
)
# A paragraph that opens with the first or closes with the second is a caption.
_CAPTION = re.compile(
    rf"(?i:(?:file )?{_PICTURE} ?:|file(?: photo)? ?[-–—:] |(?:image|media|photo) (?:caption|copyright|source)\b|"
    r"pictured(?: above| below)? ?:|(?:from )?left to right ?:|(?:file )?photo taken (?:on|in|by)\b|"
    r"in this .{0,50}\b(?:photo|image)\b)"
)
_CREDIT = re.compile(
    rf"(?:[(\[]?(?i:(?:file |ap |afp )?{_PICTURE}(?: credits?| courtesy)?) ?(?::|/|by [A-Z]|courtesy )[^()]{{1,90}}"
    rf"|[(\[]?(?:[\w.'’&-]+[ /]){{0,8}}?(?:(?<=/){_AGENCY}|{_AGENCY}(?= ?/)|via {_AGENCY}|Getty Images)\b"
    r"(?:[ /]+[A-ZÀ-Þ(][\w.'’()-]*|[ /]+(?:via|de|van|al)|/\w+){0,10})[)\]]?[ .]*$"
)
_LONGEST_CAPTION = 600  # characters; a longer paragraph is body text with a credit run into it

_PLACE = r"[A-ZÀ-Þ][A-ZÀ-Þ.'’]{2,}(?:[ /-][A-ZÀ-Þ][A-ZÀ-Þ.'’]*){0,4}"
_REGION = rf"{_NAME}(?:[ /]{_NAME}){{0,3}}"
_WIRE = r"\([A-Z][\w .&/!'-]{1,30}\)"
_DASH = r"(?: ?(?:--+|[–—―]) ?| - ?|- )"
_DATELINE = re.compile(
    rf"{_PLACE}(?:, (?:the )?{_REGION}){{0,3}}(?:,? {_DAY})?(?:,? ?(?:{_WIRE}|/\w+/))?{_DASH}"
    rf"|(?:{_REGION}(?:, {_REGION}){{0,2}},? )?(?:{_DAY} )?{_WIRE}(?:{_DASH}|: )"
    rf"|(?:{_REGION}(?:, {_REGION})? )?\((?:CNN[\w ]*|{_AGENCY})\) ?(?=[A-Z\"“])"
    # Without capitals or an agency, only the opening of a clause shows that this is no subject.
    rf"|{_REGION}(?:, {_REGION}){{0,2}} ?(?:--|[–—]) ?(?=(?:A|An|The|In|On|With|Several|Police) [^–—]*$)(?!.*--)"
    rf"|(?P<label>(?!POLICE|OFFICIAL|REPORT|STUDY){_PLACE}(?:, {_REGION}){{0,2}}(?:,? {_DAY})?: )"
)
_SPEAKER = re.compile(rf"^{_PLACE}: ", re.MULTILINE)
_LETTER = re.compile(r"[^\W\d_]")


def furniture_in(paragraph: Sequence[str]) -> list[bool]:
    """For each sentence of one paragraph, whether it is furniture."""
    flags = [not _LETTER.search(text) or bool(_NOTICE.match(text)) for text in paragraph]
    is_short = sum(map(len, paragraph)) <= _LONGEST_CAPTION
    for place, text in enumerate(paragraph):
        is_credit = (
            len(text) < 130
            and ("/" in text or ":" in text or text[-1] != ".")
            and _CREDIT.match(text)
        )
        is_last = place == len(paragraph) - 1
        if is_short and (
            (is_credit and is_last) or (place == 0 and not is_credit and _CAPTION.match(text))
        ):
            return [True] * len(paragraph)
        if is_credit or _CAPTION.match(text):
            flags[place] = True
    return flags


def dateline_length(sentence: str, article: str) -> int:
    """How many characters the opening "LONDON (Reuters) - " takes; 0 without one."""
    found = _DATELINE.match(sentence)
    # What continues in lower case is an aside, as in "NASA -- the agency -- said".
    if not found or not _LETTER.search(sentence, found.end()) or sentence[found.end()].islower():
        return 0
    is_transcript = found["label"] and len(_SPEAKER.findall(article)) > 1
    return 0 if is_transcript else found.end()
