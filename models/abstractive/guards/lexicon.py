"""The English words that the guards look for."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = _words(
    "not no never nor neither none nobody nothing without cannot hardly barely scarcely"
)
MODALS = _words("may might could would should must will can shall")
AUXILIARIES = MODALS | _words("is are was were am has have had does do did")
TO_BE = _words("is are was were be been being")
# They weaken the rest of their clause.
HEDGES = MODALS | _words(
    """
    allegedly reportedly apparently supposedly purportedly possibly probably perhaps likely unlikely
    seemingly potentially almost nearly falsely wrongly wrongfully mistakenly accidentally
    temporarily provisionally tentatively partly partially conditionally unsuccessfully
    accused accusing accuses suspected suspicion charged charges feared believed thought presumed
    rumored rumoured denied denies deny denying considering considers mulling cleared acquitted
    allegations allegation claims rumors rumours reports
    """
)
# They change what the noun after them is.
QUALIFIERS = _words(
    """
    alleged suspected possible potential apparent purported supposed so-called would-be attempted
    proposed planned draft fake false mock former ex deputy vice acting interim assistant next first second latest north south east west
    """
)
# Before "to": what follows has not happened, or may not.
INTENTIONS = _words(
    """
    plan plans planned planning aim aims aimed aiming intend intends intended expected expects set
    due poised scheduled slated about going yet ready likely unlikely want wants wanted hope hopes
    hoped hoping seek seeks seeking sought try tries tried trying attempt attempts attempted
    attempting bid fail fails failed failing refuse refuses refused refusing declined unable
    threaten threatens threatened threatening agree agrees agreed vowed pledged promised offered
    proposed proposal voted prepares preparing plot plotted plotting conspiring conspiracy appear
    appears appeared seem seems seemed said believed thought alleged reported forecast
    """
)
BOUNDS = frozenset(
    "at least|at most|up to|more than|less than|fewer than|no more than|as many as|as much as|"
    "as few as|close to|a further|an estimated|over|under|about|around|nearly|almost|some|roughly|"
    "approximately|only|just over|just under|between".split("|")
)
SCALES = _words(
    "hundred thousand million billion trillion lakh crore percent per cent square cubic metric percentage"
)
NUMBERS = _words(
    """
    one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty
    dozen dozens hundreds thousands millions billions half third quarter
    """
)
CONDITIONS = _words("if unless pending assuming excluding except") | {
    "provided that",
    "subject to",
    "on condition",
    "as long as",
}
RETRACTIONS = _words("false untrue hoax retracted refuted debunked")
SUPERLATIVES = _words("first second most least best worst")
UNIVERSALS = _words("all every any no only")

NEUTRAL_SAYING = _words(
    "said say says told tells reported reports report announced confirmed confirms stated states according"
)
SAYING = NEUTRAL_SAYING | _words(
    """
    allege alleges alleged claim claims claimed argue argues argued insist insists insisted warn
    warns warned believe believes think thinks fear fears feared hope hopes hoped suggest suggests
    suggested predict predicts predicted expect expects estimate estimates suspect suspects deny
    denies denied ruled rules declared asserted contends maintains vowed promised admitted admits
    complained wrote writes tweeted testified heard found finds concluded shows showed show
    indicated indicates revealed reveals
    """
)
# Whose plain word on a plain fact needs no name.
NEUTRAL_SOURCES = _words(
    "police officials authorities agency department service survey media coastguard firefighters rescuers data figures"
)
# What makes a claim an opinion or an accusation.
CONTENTIOUS = NEGATIONS | _words(
    """
    should must ought need needs would could might may wrong right best worst good bad better worse
    unfair illegal illegally unlawful unlawfully guilty innocent responsible blame behind lied lying
    stole stolen forged bribe bribes fraud corrupt raped abused assaulted murdered stabbed attacked
    beat tortured violated deliberately intentionally tried plotted threatened hacked spied
    """
)

BREAKS = frozenset([",", ";", ":", "-", "--", "–", "—", "),", '",', ',"', "',", ",'"])
COMPLEMENTS = _words("it him them itself themselves up out off down away back around apart")
DETERMINERS = _words("a an the this these those his her its their our my your another each every")
PREPOSITIONS = _words(
    """
    of in on at to for from by with about against among amid across between during into onto over
    under through throughout toward towards near outside inside within without despite via per
    following including off around along behind beyond since until than like
    """
)
RELATIVES = _words("who whom whose which that where")
SUBORDINATORS = _words(
    "after before when while because although though as but if unless until whether"
)
IRREGULAR_PAST = _words(
    """
    won lost took made fell rose left found began gave came went struck shot sent hit beat met held
    led ran sank said told got became broke brought bought sold paid saw fled flew drove threw
    stole wrote spoke swept tore shook caught fought kept put cut set shut sought stood drew grew blew known
    """
)
# First words of names that mean something else without them.
NAME_OPENERS = _words(
    "new north south east west northern southern united san los las al el de van bin st. saudi"
)
WEEKDAYS = _words("monday tuesday wednesday thursday friday saturday sunday")
TIMES = WEEKDAYS | _words(
    "today yesterday tomorrow tonight overnight last next early earlier late later soon now again"
)
SPANS_OF_TIME = _words(
    "minutes hours day days week weeks month months year years decade decades century shortly just"
)
OPENS_PREAMBLE = (
    PREPOSITIONS | SUBORDINATORS | TIMES | _words("according meanwhile however just only even")
)
