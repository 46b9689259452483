"""A seeded night of invented articles: all distinct, in stories of very uneven size, with copies.

python benchmarks/night.py COUNT > night.jsonl
"""

import json
import sys
from collections.abc import Iterator
from itertools import count, islice, product

import numpy as np

_SENTENCES, _WORDS = 28, 22  # about 4 KB an article
_LITTLE_WORDS = "the of to and a in that said was for on with by at from has had his after".split()
_SYLLABLES = [start + vowel for start in "bdfgklmnprstvz" for vowel in "aeiou"]
_COPIES = 0.08
_LARGEST_STORY = 2000


def articles(total: int, seed: int = 0) -> Iterator[dict[str, object]]:
    return islice(_endless(np.random.default_rng(seed)), total)


def _endless(generator: np.random.Generator) -> Iterator[dict[str, object]]:
    spellings = generator.permutation(
        ["".join(parts) for parts in product(_SYLLABLES, repeat=3)]
    ).tolist()
    common, names = spellings[:40_000], [f"{word.title()}n" for word in spellings[40_000:]]
    lexicon = np.array([*_LITTLE_WORDS, *common, *names], object)
    first_common, first_name = len(_LITTLE_WORDS), len(_LITTLE_WORDS) + len(common)

    def zipf(start: int, size: int, shape: int | tuple[int, int]) -> np.ndarray:
        """The first is drawn most, so that a few names are in a large share of all articles."""
        return start + (size ** generator.random(shape)).astype(int) - 1

    numbers, shape = count(), (_SENTENCES, _WORDS)
    for story in count():
        topic = np.append(zipf(first_name, len(names), 8), zipf(first_common, len(common), 40))
        text = ""
        for _ in range(min(generator.zipf(2.2), _LARGEST_STORY)):
            kinds = generator.random(shape)
            words = lexicon[
                np.select(
                    [kinds < 0.42, kinds < 0.58],
                    [zipf(0, first_common + 1, shape), generator.choice(topic, shape)],
                    zipf(first_common, len(common), shape),
                )
            ].tolist()
            is_copy = text and generator.random() < _COPIES
            text = (
                text[: int(0.9 * len(text))]
                if is_copy
                else "\n\n".join(f"The {' '.join(row)}." for row in words)
            )
            yield {
                "id": next(numbers),
                "title": " ".join(lexicon[generator.choice(topic, 7)]),
                "text": text,
                "source": f"Outlet {zipf(1, 500, 1)[0]}",
                "published": f"2026-03-09T{generator.integers(24):02}:00:00Z",
                "language": "en",
                "story": story,
            }


if __name__ == "__main__":
    for article in articles(int(sys.argv[1])):
        print(json.dumps(article))
