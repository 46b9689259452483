Tie = tuple


def ties(words: list[str]) -> list[Tie]:
    return []
