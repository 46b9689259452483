"""What a site shows in place of an article. Each rule's name is also a reject's reason."""

import re
from collections.abc import Sequence

from ..errors import RejectedError
from .furniture import Names
from .furniture_rules import Rule
from .reporting import has_past_verb, names_its_source
from .words import count_words

LONGEST_NOTICE = 2500  # characters

_CONTENT = r"(?:(?:web ?)?(?:site|page)|content|article|story|post|video|service|feature|url|item)"
_THIS = rf"(?:this|that|our|the requested) (?:\w+ )?{_CONTENT}"
_ALONE = r"[\W_]{0,5}$"

# Unlike other rules, these match anywhere in a sentence, and in lower case.
NOTICES = (
    Rule(
        "robot_check",
        r"you(?:['’]re| are)(?: not)?(?: an?)?(?: real)? (?:robot|bot|human)\b|are you (?:a )?(?:robot|human)|i(?:['’]m| am) not a robot"
        r"|(?:enable|turn on|allow|activate) (?:javascript|js\b|cookies)|javascript.{0,60} (?:in|on|by) your browser|your browser.{0,40}(?:not|n['’]t|disabled).{0,20}javascript"
        rf"|{_THIS} (?:requires javascript|is using a security service)|checking (?:your browser|if the site)"
        r"|(?:unusual|suspicious|automated) (?:traffic|activity|requests) from your|security of your connection"
        r"|complete the (?:security check|captcha)|disable (?:your|any) ad ?block|you have been blocked"
        r"|you (?:don['’]t|do not) have permission to access"
        r"|kein roboter sind|pas un robot|no eres un robot|não é um robô|non sei un robot"
        r"|aktivieren sie javascript|(?:activez|activer|activa|ative|abilita|включите) (?:o |le )?javascript"
        rf"|^(?:just a moment|access denied|attention required|pardon our interruption|(?:403 )?forbidden|too many requests){_ALONE}",
        drops="Press and hold to confirm that you are human.",
        keeps="The site now asks visitors to prove that they are not robots.",
    ),
    Rule(
        "region_notice",
        r"(?:available|accessible|access|blocked).{0,40} (?:in|from) your (?:country|region|location|area)"
        rf"|{_THIS}.{{0,40}}available.{{0,30}} (?:europe|eu\b|eea\b|outside)|you are (?:attempting|trying) to access.{{0,60}} from"
        r"|in ihre[mr] (?:land|region) nicht|disponible (?:dans votre|en [ts]u) (?:pa[yí]s|r[eé]gi)|disponível n[oa] s(?:eu|ua) (?:país|região)"
        rf"|^(?:451\W{{1,3}})?unavailable (?:for|due to) legal reasons{_ALONE}",
        drops="This content is not available in your region.",
        keeps="The vaccine is not available in most European countries.",
    ),
    Rule(
        "paywall",
        r"(?:subscri\w{2,6}|log ?in|sign (?:in|up)|register|account).{0,60} to (?:continue|keep) reading"
        rf"|to (?:(?:continue|keep) reading|(?:read|view) (?:{_THIS}|the (?:full|rest|entire))).{{0,60}}(?:subscri|log ?in|sign (?:in|up)|register)"
        rf"|(?:subscri(?:be|ber|ption)|member|log ?in|sign in|register).{{0,30}} to (?:read|unlock|access|view|see) (?:{_THIS}|the (?:full|rest|entire))"
        rf"|(?:{_THIS}|full text|you['’]re reading).{{0,50}}(?:(?:for|to|a) (?:\w+ )?(?:subscri(?:bers|ption)|members)|subscribers? only|premium content)"
        r"|you(?:['’]ve| have)(?: now)? (?:reached|read|used).{0,50}(?:limit|free|maximum)|free (?:articles?|stories) (?:left|remaining)"
        r"|^(?:subscribe|sign up).{0,40}(?:unlimited|digital|full) access|sign up for (?:digital|unlimited) access"
        r"|(?:dieser artikel|diesen artikel|weiterlesen).{0,50}(?:abonn|abo\b)|(?:article|suite) (?:est )?réservée? aux abonnés"
        r"|(?:contenido|artículo|conteúdo|matéria).{0,20} exclusiv[oa] para (?:suscriptores|assinantes)|(?:suscríbete|assine|abbonati).{0,30} (?:seguir|continuar)"
        r"|(?:contenuto|articolo).{0,10} riservato agli abbonati"
        rf"|^(?:subscription required|(?:for )?(?:subscribers|members) only|only available in .{{1,30}} plans){_ALONE}",
        drops="This article is for subscribers only.",
        keeps="The paper will charge subscribers more from May.",
    ),
    Rule(
        "placeholder",
        rf"{_THIS} (?:(?:has been|was) (?:removed|deleted|withdrawn|taken down)|has expired|(?:is (?:no longer |not |currently un|temporarily un|un)|isn['’]t )available(?! in )"
        r"|(?:does not|doesn['’]t|no longer) exists?|(?:was not|could not be|can(?:not|['’]t) be) found)"
        rf"|{_CONTENT} (?:that )?you(?:['’]re| are| were)? (?:looking for|requested)|we (?:can|could)(?:n?['’]t| ?not) find (?:the|that|this) {_CONTENT}"
        r"|^lorem ipsum dolor|^(?:seite nicht gefunden|page introuvable|página (?:no|não) encontrada|pagina non trovata)"
        r"|^\W{0,2}(?:removed|deleted|n/a|null|none|nan|undefined|tbd|placeholder|coming soon|(?:error )?404(?: error)?"
        r"|(?:(?:error )?404\W{1,3})?(?:page |article )?not found|no (?:content|text|description|summary)(?: available)?"
        rf"|(?:50\d )?(?:internal server error|service unavailable|bad gateway)|(?:content|article) (?:removed|unavailable|not available)){_ALONE}",
        drops="[Removed]",
        keeps="The statue has been removed from the square.",
    ),
)
_NOTICE = re.compile(
    r"(?<!\w)(?:" + "|".join(f"(?P<{rule.name}>{rule.pattern})" for rule in NOTICES) + ")"
)
# That is slow to search for. All but the shortest notices have one of these, and most news has none.
_CUE = re.compile(
    r" (?:you|subscri|sign |log ?in|regist|javascript|rob[oô]|cookies|(?:un)?availab|(?:web)?(?:page|site)"
    r"|content|article|stor[yi]|video|post |captcha|ad ?block|lorem|ab+on|assin|suscr|dispon|ihre)"
)
_SHORT = 40  # characters
_READER = re.compile(r"\b(?:you|your|please|sie|vous|votre|usted|você)\b")
_NO_LEAD = re.compile(r"(?:we|our|(?:it|this) may)\b")
_SITE = re.compile(rf"\b(?:we|our|us|this (?:{_CONTENT}|block|process|check|error))\b")
_TOPIC = re.compile(
    r"subscri|abonn|javascript|browser|cookies|\b(?:log ?in|sign (?:in|up)|access|captcha|cloudflare|cancel|ray id|home ?page)\b"
)


def with_notices(article: Sequence[Sequence[str]], furniture: Sequence[Names]) -> list[Names]:
    """Adds the notices to the furniture. Raises `RejectedError` if there is no news beside them."""
    names: list[Names] = []
    notices: list[tuple[str, str]] = []
    rest: list[str] = []
    for paragraph, own in zip(article, furniture, strict=True):
        names.append([])
        for sentence, name in zip(paragraph, own, strict=True):
            if notice := _notice_in(sentence):
                notices.append((notice, sentence))
            elif not name:
                rest.append(sentence)
            names[-1].append(notice or name)
    if notices and (notices[0][1].startswith("Lorem ipsum") or not any(map(_may_be_news, rest))):
        reason, sentence = notices[0]
        raise RejectedError(reason, f"a notice stands in place of the article: {sentence[:100]}")
    return names


def _notice_in(sentence: str) -> str | None:
    """The name of the rule that the sentence matches. A quoted or reported notice is news."""
    lower = sentence.lower()
    if len(lower) > _SHORT and not _CUE.search(f" {lower}"):
        return None
    found = _NOTICE.search(lower)
    if not found or names_its_source(sentence):
        return None
    before = lower[: found.start()]
    is_quoted = any(mark in lower[: found.start() + 1] for mark in '"“„«')
    is_reported = (has_past_verb(before) or " will " in before) and not _READER.search(lower)
    return None if is_quoted or is_reported else found.lastgroup


def _may_be_news(sentence: str) -> bool:
    if names_its_source(sentence):
        return True
    lower = sentence.lower()
    if _NO_LEAD.match(lower) or _READER.search(lower.partition('"')[0].partition("“")[0]):
        return False
    doubts = bool(_SITE.search(lower)) + bool(_TOPIC.search(lower))
    return doubts < 2 if has_past_verb(sentence) else not doubts and count_words(sentence) > 4
