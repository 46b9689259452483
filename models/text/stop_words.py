"""Words that carry grammar, not content."""

from functools import cache

import stop_words

# The packaged English list also holds "fire", "group" and "billion", which are news.
ENGLISH = frozenset(
    """
    a about above across after again against all along also although am amid among an and another
    any are aren around as at be because been before behind being below between both but by can
    could couldn d despite did didn do does doesn doing don down during each either even ever every
    few for from further had hadn has hasn have haven having he her here hers herself him himself
    his how however i if in into is isn it its itself just ll m many may me meanwhile might more
    most much must my myself neither no nor not now of off on once only onto or other our ours
    ourselves out over own per re s same several shall she should shouldn since so some still such
    t than that the their theirs them themselves then there these they this those though through to
    too toward towards under unless until up upon ve very via was wasn we were weren what when where
    whether which while who whom whose why will with within without would wouldn yet you your
    yours yourself yourselves
    """.split()
)


@cache
def stop_words_of(language: str | None) -> frozenset[str]:
    """The language's stop words in lower case, or none where no list exists."""
    if language == "en":
        return ENGLISH
    code = "nb" if language == "no" else language
    if code is None or code not in stop_words.LANGUAGE_MAPPING:
        return frozenset()
    return frozenset(stop_words.get_stop_words(code))
