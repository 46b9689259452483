"""The table of page furniture. Each rule's name is also its counter in the manifest."""

from typing import NamedTuple

from .datelines import AGENCY, DAY, NAME


class Rule(NamedTuple):
    name: str
    pattern: str  # for a sentence's start
    drops: str
    keeps: str


_NAMES = rf"{NAME}(?:(?:,? and|,| &| e| et| y| und| de| da| van| von| for)? {NAME}){{1,12}}"
_WEEKDAY = r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
_CLOCK = r"\d\d?[:.h]\d\d(?::\d\d)?(?: ?(?i:[ap]\.?m\.?|uhr|h\b))?(?: [A-Z]{2,4})?"
_DIGIT_DATE = r"\d{1,4}[-/.年] ?\d\d?[-/.月] ?\d{1,4}日?"
_ANY_DATE = rf"(?:{_DIGIT_DATE}|\d\d?\.? (?:de )?[^\W\d]{{3,12}}\.? (?:de )?\d{{4}})"
_STAMP = rf"(?>(?:{DAY}|{_WEEKDAY}|{_DIGIT_DATE}|{_CLOCK}|at|on|\d{{1,3}} \w{{1,9}} ago)[ ,|·-]{{0,4}}){{1,6}}"
_PICTURE = r"(?:photo(?:graph)?s?|images?|pictures?|illustration|graphic|video|fotos?|imagem|imagen|bild|фото|cr[eé]dit[os]?|caption)"
_NETWORK = r"(?:facebook|twitter|x|instagram|linkedin|whatsapp|pinterest|reddit|telegram|e-?mail|messenger)"
_END = r"[ .…:]{0,5}$"
_NOT_PROSE = r"(?!.{0,300} [a-zß-ÿ]{2,20}[.!?]$)"

# These drop the sentence that they match.
LINES = (
    Rule(
        "byline",
        rf"(?:[Bb]y|BY|Por|Von|Par|Di|Door|Av|Af|(?:Written|Posted|Story|Reported) by)[ :.]{{1,3}}{_NAMES}"
        rf"(?:{_NOT_PROSE} ?[|(–—-].{{0,80}}|,? {_STAMP}|, (?:[a-z]+ ){{0,2}}(?:correspondent|reporter|editor|writer|Redação))?{_END}",
        drops="By Tomas Weir and Lena Aldous",
        keeps="By New Year (the deadline) all had left.",
    ),
    Rule(
        "contributors",
        r"\(?(?i:(?:additional )?(?:reporting|writing|editing|compiled) by) [A-Z](?!.* (?:found|show|reveal|led|has))"
        r"|.{1,200}+(?:(?<=contributed to this report\.)|(?<=contributed reporting\.))$",
        drops="(Reporting by Dana Voss; Editing by Carl Imre)",
        keeps="Reporting by Coast Wire revealed the fraud.",
    ),
    Rule(
        "source",
        rf"(?i:source|editor|authors?|byline|tags?|filed under|fonte|fuente|quelle|autor|автор|источник) ?:{_NOT_PROSE}",
        drops="Source: Harbour Wire| 2026-03-09 06:10:00|Editor: al",
        keeps="Source: The minister will resign tomorrow.",
    ),
    Rule(
        "time_stamp",
        rf"(?=[^0-9]{{0,40}}+[0-9]|{_WEEKDAY})(?:(?:{_STAMP})?(?:(?i:(?:first |last )?(?:published|updated|posted|modified))[ :.]{{0,3}}{_STAMP})?{_END}"
        # In any language: a date, perhaps with a label and a time, that is no sentence.
        rf"|(?:[^\W\d]{{1,15}}+[:,.]? ){{0,2}}{_ANY_DATE}(?:[ ,|·–-]{{1,3}}(?:\w{{1,3}} ){{0,2}}{_CLOCK})?(?: \w{{1,4}})?$)",
        drops="05.03.2024, 20:59 Uhr",
        keeps="Voting ends 5 March 2026.",
    ),
    Rule(
        "editors_note",
        r"\(?(?i:editor['’]?s['’]? note|eds|ednotes?|correction|disclaimer) ?:|\(Th(?:is|e) (?:story|version|article) "
        r"|(?i:this (?:article|story|post) (?:was|is|has been|first|originally) (?:originally|first|updated|part of|published|appeared|more than)"
        r"|this is a developing story|it is a condensed version of|the post .{1,200} appeared first on )",
        drops="This story has been updated.",
        keeps="Correction officers went on strike.",
    ),
    Rule(
        "cut_marker",
        r"\[(?:\+?\d{1,7} (?:chars|characters|symbols)|…|\.\.\.)\]$",
        drops="[+874 chars]",
        keeps="[The minister] has resigned.",
    ),
    Rule(
        "advertisement",
        r"(?i:advert(?:isement)?|sponsored(?: content)?|publicidade?|publicité|pubblicità|anzeige|werbung|реклама"
        rf"|(?:story|article) continue[sd](?: (?:below|after)\b.*)?){_END}",
        drops="Story continues below advertisement",
        keeps="Advertisement sales fell by a third.",
    ),
    Rule(
        "control",
        r"(?i:loading|comments?|print|menu|photo|video player(?: close)?|slideshow \(.*|(?:hide|show) caption.*"
        r"|\d+ min(?:ute)?s? read|skip to .{0,20}|scroll down for .{0,20}|media playback is .*"
        rf"|enlarge this image.*|continue reading.*|(?:read|see|show) more){_END}",
        drops="Scroll down for video.",
        keeps="Loading resumed at the port on Monday.",
    ),
    Rule(
        "address",
        r"(?i:file|image):\S.*\.(?i:jpe?g|png|svg|gif)|(?:https?://|www\.)\S++$",
        drops="https://coastwire.example/storm",
        keeps="www.coastwire.example went down on Monday.",
    ),
    Rule(
        "share",
        rf"(?i:(?>(?:share|tweet|pin|save|print|copy link|teilen|partager|compartir|compartilhar|condividi|{_NETWORK})"
        r"(?: (?:this|it|on|via|to|with|by|article|story|post|page)\b){0,5}[ :|,/.!]{0,5}){1,12}$"
        r"|(?:share|like) this (?:article|story|post|page)|(?:follow|find|join|chat with) (?:us|@\w+)\b"
        rf"|like us on |follow .{{1,40}} on {_NETWORK}\b)",
        drops="Follow us on Twitter for more.",
        keeps="Share prices fell in Selda.",
    ),
    Rule(
        "sign_up",
        r"(?i:(?:click|tap) here|find out what.s happening in the world|please (?:enable|subscribe|log ?in|sign)"
        r"|(?:sign up|subscribe|register|log ?in|sign in) (?:for|to|now|here|today)\b"
        r"|(?:download|get) (?:our|the) .{0,30}(?:app|newsletter)\b|already a (?:subscriber|member)\b.{0,30}$"
        r"|abonnez-vous|inscrivez-vous|suscríbete|abonnieren sie|iscriviti|assine (?:a|o|já)\b)",
        drops="Sign up for our morning newsletter.",
        keeps="Register to vote by Friday, officials said.",
    ),
    Rule(
        "related_link",
        r"(?i:read (?:more|also|next)|(?:see )?also(?: read)?|related(?: \w+)?|watch|more|(?:leia|veja) (?:mais|também)"
        r"|lesen sie auch|auch interessant|mehr zum thema|(?:à )?lire aussi|lee también|leggi anche|читайте также) ?[:|>»]",
        drops="Read more: Five boats to watch",
        keeps="More than 40 boats sank.",
    ),
    Rule(
        "cookies",
        r"(?i:(?:we|(?:this|our) (?:web ?)?site)(?: and our partners)?(?: also)? uses? cookies"
        rf"|(?:accept|reject|manage|allow)(?: all| your)? cookies|cookies? (?:policy|settings|notice){_END}"
        r"|by (?:continuing|using|clicking|browsing|signing up|submitting)\b.{0,120}\byou (?:agree|accept|consent)"
        r"|(?:este sit[ei]o?(?: web)?|nós|questo sito|ce site|nous|diese webse?ite|wir) (?:us|utili|verwend|nutz)\w{1,6} (?:des |i )?cookie"
        r"|(?:usamos|utilizamos) cookies|your browser (?:does not|doesn't|is not)|javascript is (?:disabled|required))",
        drops="We use cookies to improve your visit.",
        keeps="Cookies were recalled from 400 shops.",
    ),
    Rule(
        "copyright",
        r"\(?(?i:©|copyright (?:©|\(c\)|\d{4})|all rights reserved|todos (?:os direitos|los derechos) reservados"
        r"|alle rechte vorbehalten|tous droits réservés|riproduzione riservata|this (?:material|content) may not be"
        r"|the content.{0,90} (?:in|on) this (?:web)?site)",
        drops="© 2026 Harbour Wire.",
        keeps="Copyright holders sued the site.",
    ),
    Rule(
        "disclaimer",
        r"(?=.{0,70}+\.?$)[^.]{1,30} is not responsible for the content of (?:external|other|third)"
        r"|The (?:views|opinions) expressed (?:here|in this)",
        drops="The BBC is not responsible for the content of external sites.",
        keeps="Meta is not responsible for the content of posts, a court ruled.",
    ),
)

# This drops its whole paragraph.
CAPTION = Rule(
    "caption",
    r"(?i:file(?: photo)? ?[-–—:] |(?:image|media|photo) (?:caption|copyright|source)\b|caption ?:|image \d+ of [\d/]"
    r"|pictured(?: above| below)? ?:|(?:from )?left to right ?:|(?:file )?photo taken (?:on|in|by)\b"
    r"|in this (?:(?!the |a |that )\S{1,20} ){0,7}(?:photo(?:graph)?|image)"
    r"(?:,| (?:taken|provided|released|made|from|by|of|on|dated|shot|obtained|supplied)\b))",
    drops="FILE - In this 2019 photo, boats lie in the harbour.",
    keeps="In this case the court found that the photo was forged.",
)
# This also drops the text beside it, but only if that tells no news.
CREDIT = Rule(
    "credit",
    rf"[(\[]?(?:(?i:(?:file |ap |afp )?{_PICTURE}(?: credits?| courtesy)?) ?(?::|/|by [A-Z]|courtesy )[^()]{{1,200}}"
    rf"|(?!.*\b[Pp]oll)(?:(?:[A-ZÀ-Þ][\w.'’&-]{{0,30}}+|de|van|von|al|for|&)[ /]){{0,8}}?"
    rf"(?:(?<=/){AGENCY}|{AGENCY}(?= ?/)|via {AGENCY}|Getty Images)\b"
    r"(?:[ /]{1,3}[A-ZÀ-Þ(][\w.'’()-]{0,30}+|[ /]{1,3}(?:via|de|van|al)|/\w{1,30}+){0,10}+)"
    rf"[)\]]?{_END}",
    drops="(Ana Lind/Associated Press)",
    keeps="Biden leads Trump by 5 points in Reuters/Ipsos Poll.",
)
# This also drops the points that follow it.
HIGHLIGHTS = Rule(
    "highlights",
    r"(?i:(?:story |article |news )?highlights|(?:key|main) (?:points|takeaways|facts)|at a glance|in brief|summary"
    rf"|what (?:you need )?to know|das wichtigste in kürze|l['’]essentiel|en bref|en resumen|in breve){_END}",
    drops="Story highlights",
    keeps="Highlights of the fair include a steam crane.",
)
# This holds only for a paragraph of its own, in an article that has whole sentences.
LABEL = Rule(
    "label",
    r"[^\W\d][^\s\d]{0,24}+(?: [^\s\d]{1,24}+){0,2}(?<=[\w:])$",
    drops="Hauptinhalt",
    keeps="Nobody was hurt.",
)

RULES = (*LINES, CAPTION, CREDIT, HIGHLIGHTS, LABEL)
