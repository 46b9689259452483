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
# In brackets after a name, these are as often a party, a firm or a course as an agency.
_ANY = "|".join(map(re.escape, sorted(_USUAL, key=len, reverse=True)))
_NAME = re.compile(_ANY)
_AGENCY = rf"(?:[Tt]he |THE |[Ll]a |l['’]|[ao] )?(?:{_ANY})"
_LIST = rf"{_AGENCY}(?:(?:, ?| ?/ ?| (?:and|y|e|et|und) ){_AGENCY}){{0,4}}"
_WRITER = r"[A-ZÀ-Þ][\w.'’-]{0,20}(?: (?:and )?[A-ZÀ-Þ][\w.'’-]{0,20}){1,5}"
_BY = r"(?i:by|por|par|von|di|door|source|fuente|fonte|quelle|источник|来源) ?[:：]? ?"

_OPENING = re.compile(
    # "PARIS (AFP) -", "Madrid, 4 ene (EFE).-", "(ANSA) - ROMA", "【ワシントン共同】"
    rf"[(（]{_LIST}[)）](?:\.? ?[-–—―:]| (?=[A-Z“\"][a-z ]))(?<!\) (?=[a-z]))"
    rf"|^[(（【\[][^\n()（）]{{0,20}}?{_LIST}(?: [^\n()]{{0,10}})?[)）】\]](?= ?[^\sa-z])(?<!photo\))"
    rf"|(?:\. /| [-–—] ){_LIST}(?:/\.|\. )"  # "МОСКВА, 4 января. /ТАСС/."
    rf"|^{_LIST}\w{{1,10}}\d\d?月\d\d?日"  # "新华社北京1月4日电"
    rf"|^{_LIST} ?(?:--|[–—]|- )"
    rf"|^{_BY}(?:{_WRITER}(?:,| [-–—|/])? ?\n?)?{_LIST}(?: [\w ]{{0,20}}Writers?)?(?: ?[|,\n]|$)",
    re.MULTILINE,
)
_CLOSING = re.compile(
    rf"(?:©|\([Cc]\)|Copyright)(?: ©)? ?(?:\d{{4}},? (?:by )?)?{_LIST}(?:[.,]| \d{{4}}| All|$)"
    rf"|(?:^|[.!?”\"] |^[a-z/]{{2,12}} )[(\[]{_LIST}[)\]]\.?\s*+\Z"
    rf"|(?:^{_BY}|^[-–—] ?|[.!?”\"] (?:[-–—] ?)?|^){_LIST}\s*+\Z"
    rf"|^{_BY}{_LIST}\.?$"
    rf"|^{_LIST} (?:writers?|reporters?|journalists?) [A-Z]",
    re.MULTILINE,
)
_REACH = 600  # characters from each end of the text


def wire_agency(text: str) -> str | None:
    """From the dateline, byline or closing credit. A picture's credit or "told Reuters" is none."""
    for part, credit in ((text[:_REACH], _OPENING), (text[-_REACH:], _CLOSING)):
        if _NAME.search(part) and (found := credit.search(part)):
            return _USUAL[_NAME.findall(found[0])[0]]
    return None
