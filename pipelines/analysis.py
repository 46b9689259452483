"""The job's tables for articles in memory, without Beam or files."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

from ..models.abstractive.settings import AbstractSettings
from ..models.abstractive.style import Abstract
from ..models.errors import UsageError
from ..models.extractive.brief import Brief
from ..models.extractive.extractor import Extractor
from ..models.extractive.registry import DEFAULT_METHOD
from ..models.extractive.selection import Length
from ..models.options import abstract_settings_for, device_for, extractor_for, names
from ..models.runtime.devices import choose_device
from ..models.stories.assembly import assemble
from ..storage.input.articles import Article, Reject
from ..storage.input.objects import read_objects, reader_for
from ..storage.input.reading import requiring_text
from ..storage.output.batch import BATCH_SIZE, Batch, Row
from ..storage.output.events import kept_columns

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Analysis:
    """The tables that `mainevent run` writes."""

    events: "pa.Table"
    rejects: "pa.Table"
    stories: "pa.Table"
    links: "pa.Table"

    def __repr__(self) -> str:
        sizes = (f"{len(table):,} {name}" for name, table in vars(self).items())
        return f"<Analysis of {', '.join(sizes)}>"


def analyze(
    records: Any,
    *,
    field: Mapping[str, str] | None = None,
    keep: str | Iterable[str] = (),
    dates: str | None = None,
    chunks: int = 0,
    methods: str | Iterable[str] = DEFAULT_METHOD,
    n: int | None = None,
    words: int | None = None,
    ratio: float | None = None,
    threshold: float | None = None,
    abstract: bool = True,
    style: str | None = None,
    model: str | None = None,
    max_tokens: int | None = None,
    device: str = "auto",
    stories: bool = True,
    across_languages: bool = False,
) -> Analysis:
    """Finds the main events, abstracts and stories of dicts, a data frame or an Arrow table.

    The options are those of `mainevent run`. A bad record becomes a row of `rejects`. In each
    table, `record` is the article's position in `records`.
    """
    import pyarrow as pa  # on use, to keep `extract` quick

    from ..storage.output.tables import EVENTS, LINKS, REJECTS, STORIES, schemas

    if across_languages and not stories:
        raise UsageError("across_languages joins stories: leave out stories=False")
    reader = reader_for(field, names(keep), dates, chunks)
    extractor = extractor_for(methods, Length(n, words, ratio, threshold), model)
    settings = abstract_settings_for(style, model, max_tokens) if abstract else None
    schema = schemas(kept_columns(reader.keep).values())

    events: list[pa.RecordBatch] = []
    rejects: list[Row] = []
    digests: list[Row] = []
    for batch in analyze_in_batches(
        read_objects(records, reader), extractor, settings, device_for(device), for_stories=stories
    ):
        events.append(pa.RecordBatch.from_pylist(batch.events, schema[EVENTS]))
        rejects += map(asdict, batch.rejects)
        digests += batch.digests
    story_rows, link_rows = (
        assemble(digests, extractor, across_languages=across_languages) if digests else ([], [])
    )
    return Analysis(
        pa.Table.from_batches(events, schema[EVENTS]),
        pa.Table.from_pylist(rejects, schema[REJECTS]),
        pa.Table.from_pylist(story_rows, schema[STORIES]),
        pa.Table.from_pylist(link_rows, schema[LINKS]),
    )


def analyze_in_batches(
    records: Iterator[Article | Reject],
    extractor: Extractor,
    abstracts: AbstractSettings | None,
    device: str,
    *,
    for_stories: bool,
) -> Iterator[Batch]:
    """Reads only as far as the caller does, so that `extract` can print as it goes."""
    records = requiring_text(records)
    while group := list(islice(records, BATCH_SIZE)):
        batch = Batch.extract(group, extractor, for_stories=for_stories)
        yield _with_abstracts(batch, abstracts, device) if abstracts else batch


def _with_abstracts(batch: Batch, settings: AbstractSettings, device: str) -> Batch:
    from ..models.abstractive.abstractor import Abstractor  # ONNX Runtime is slow to import

    revision = Abstractor(settings).checkpoint.revision
    return batch.with_abstracts(_writer(settings, revision, device), choose_device(device))


@lru_cache(maxsize=1)
def _writer(
    settings: AbstractSettings, revision: str, device: str
) -> Callable[[Sequence[Brief]], list[Abstract]]:
    """The model stays loaded for the next call, unless its folder then holds another revision."""
    from ..models.abstractive.abstractor import Abstractor

    return Abstractor(settings).on(device)
