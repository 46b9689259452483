"""The news agency that an article credits as its source, in any language."""

import re

# Each agency's usual name, then the others under which it is credited.
_AGENCIES = (
    "Reuters|REUTERS|Thomson Reuters|Thomson Reuters Foundation|Рейтер|رويترز|路透社|路透|ロイター",
    "Associated Press|AP|ASSOCIATED PRESS|أسوشيتد برس|美联社",
    "AFP|afp|Agence France-Presse|Agence France Presse|France Presse|أ ف ب|法新社",
    "Xinhua|Синьхуа|شينخوا|新华社|新華社",
    "Bloomberg|Bloomberg News",
    "dpa|DPA|dpa-AFX|Deutsche Presse-Agentur",
    "EFE|Efe|Agencia EFE",
    "Europa Press|EUROPA PRESS",
    "ANSA|Ansa",
    "Lusa|LUSA|Agência Lusa",
    "Agência Brasil",
    "Agência Estado|Estadão Conteúdo",
    "Folhapress|FOLHAPRESS",
    "PA Media|Press Association",
    "UPI|United Press International",
    "Canadian Press|CANADIAN PRESS|Presse Canadienne",
    "AAP|Australian Associated Press",
    "PTI|Press Trust of India",
    "IANS", "ANI", "ANP", "APA", "Belga|BELGA", "NTB", "Ritzau", "PAP", "ČTK", "Keystone-SDA|sda|SDA",
    "TASS|ТАСС|ITAR-TASS",
    "RIA Novosti|РИА Новости",
    "Interfax|Интерфакс",
    "Anadolu|Anadolu Agency|Anadolu Ajansı",
    "Kyodo|KYODO|Kyodo News|共同通信|共同",
    "Jiji|JIJI|Jiji Press|時事通信",
    "Yonhap|Yonhap News Agency|연합뉴스",
    "Bernama|BERNAMA", "Antara|ANTARA", "IRNA", "Télam", "Notimex",
)  # fmt: skip
_USUAL = {name: names.partition("|")[0] for names in _AGENCIES for name in names.split("|")}
_OUTLETS = {name.lower(): usual for name, usual in _USUAL.items()} | {
    "ap news": "Associated Press",
    "apnews": "Associated Press",
    "xinhuanet": "Xinhua",
}
_SITE = re.compile(
    r"(?:https?://)?(?:[\w-]{1,30}\.){0,2}?([\w-]{1,30})(?:\.co|\.com)?\.[a-z]{2,4}(?:[/:]|$)"
)
_ANY = "|".join(map(re.escape, sorted(_USUAL, key=len, reverse=True)))
_NAME = re.compile(_ANY)
_AGENCY = rf"(?:[Tt]he |THE |[Ll]a |l['’]|[ao] )?(?:{_ANY})"
_LIST = rf"{_AGENCY}(?:(?:, ?| ?/ ?| (?:and|y|e|et|und) ){_AGENCY}){{0,4}}"
_WRITER = r"[A-ZÀ-Þ][\w.'’-]{0,20}(?: (?:and )?[A-ZÀ-Þ][\w.'’-]{0,20}){1,5}"
_BY = r"(?i:by|por|par|von|di|door|source|fuente|fonte|quelle|источник|来源) ?[:：]? ?"

_TOWN = r"(?:[A-Z]{3}[A-Za-z., ]{0,30}|^[A-Z][a-z]{2,20}(?: [A-Z][a-z]{2,20})?)"

_OPENING = re.compile(
    rf"\({_LIST}\)\.? ?(?:[-–—―|] |--|[–—―:]|-(?![a-z]))"  # "Madrid, 4 ene (EFE).- "
    rf"|{_TOWN} \({_LIST}\) ?[A-Z“\"]"  # "EUTAW, Ala. (AP) Police"
    rf"|^\((?:[A-Z]{{3,4}}/)?{_LIST}\) [A-Z“\"]"
    rf"|^[(（【\[](?:[^\x00-\u024f]{{1,20}}=?)?{_LIST}[^\x00-\u024f]{{0,10}}[)）】\]](?= ?[^\x00-\u024f])"  # "【パリ共同】"
    rf"|\. /{_LIST}/\.| [-–—] {_LIST}\. (?=[А-Я])"  # "МОСКВА, 4 января. /ТАСС/."
    rf"|^{_LIST}\w{{1,10}}月\d\d?日"  # "新华社北京1月4日电"
    rf"|^{_LIST} (?:--?|[–—]) "
    rf"|^{_BY}(?:{_WRITER}(?:,| [-–—|/])? ?\n?)?{_LIST}(?: [\w ]{{0,20}}Writers?)?(?: ?[|,]|$)",
    re.MULTILINE,
)
_CLOSING = re.compile(
    rf"(?:©|\([Cc]\)|(?<!mage )Copyright)(?: ©)? ?(?:\d{{4}},? (?:by )?)?{_LIST}(?:[.,]| \d{{4}}| All| / |$)"
    rf"|(?:^|[.!?”\"] |^[a-z/]{{2,12}} )[(\[]{_LIST}[)\]]\.?\s*+\Z"  # "jm/dm (AFP, dpa)"
    rf"|(?:^|[.!?”\"] )(?:[-–—] ?)?{_LIST}\s*+\Z"
    rf"|^{_BY}{_LIST}\.?$"
    rf"|^{_LIST} (?:writers?|reporters?|journalists?) [^\n]{{1,300}} contributed",
    re.MULTILINE,
)
_HEAD, _TAIL = 1200, 600  # characters. Captions often come before the dateline
_WORDS = frozenset(re.split(r"[^A-Za-z]", name)[-1].encode() for name in _USUAL)
_ONLY_LETTERS = bytes(code if chr(code).isalpha() else ord(" ") for code in range(256))


def wire_agency(text: str) -> str | None:
    """From the dateline, byline or closing credit. A picture's credit or "told Reuters" is none."""
    for credit, start, end in (
        (_OPENING, 0, _HEAD),
        (_CLOSING, max(len(text) - _TAIL, 0), len(text)),
    ):
        if _may_name_agency(text[start:end]) and (found := credit.search(text, start, end)):
            return _USUAL[_NAME.findall(found[0])[0]]
    return None


def _may_name_agency(text: str) -> bool:
    """Far quicker than the patterns, for the usual text that is nearly all ASCII."""
    plain = text.encode("ascii", "replace")
    if plain.count(b"?") > len(plain) // 50:
        return bool(_NAME.search(text))
    return not _WORDS.isdisjoint(plain.translate(_ONLY_LETTERS).split())


def agency_at(source: str | None, url: str | None) -> str | None:
    """The agency whose own publication this is, by the outlet's name or the host of its address."""
    for name in filter(None, (source, url)):
        site = _SITE.match(name := name.lower())
        if agency := _OUTLETS.get(site[1] if site else name.removeprefix("the ")):
            return agency
    return None
