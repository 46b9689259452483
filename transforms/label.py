"""Labels units, and leaves the lines of each in a folder."""

import json
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import apache_beam as beam

from ..models.errors import MainEventError, RejectedError
from ..models.evaluation.labels import reference_labels
from ..storage.input.articles import Article, ArticleReader, Reject
from ..storage.input.examples import as_example
from ..storage.input.units import Unit, read_unit
from ..storage.scratch import Scratch


class Labelled(NamedTuple):
    line: str | None
    reason: str | None = None  # why there is none


@dataclass(frozen=True)
class Labeller:
    reader: ArticleReader
    by_section: bool
    most: int | None

    def __call__(self, record: Article | Reject) -> Labelled:
        if isinstance(record, Reject):
            return Labelled(None, record.reason)
        example = as_example(record, self.reader)
        if not example.references:
            return Labelled(None, "no_summary")
        try:
            document = example.document()
        except RejectedError as error:
            return Labelled(None, error.reason)
        labels = reference_labels(
            document, example.references, self.most, by_section=self.by_section
        )
        row = {
            "id": example.id,
            "title": example.title,
            "language": document.language,
            "text": example.text,
            "summaries": example.references,
            "sentences": [sentence.clean for sentence in document.sentences],
            "offsets": [(sentence.start, sentence.end) for sentence in document.sentences],
            "sections": [sentence.section for sentence in document.sentences],
            "labels": list(map(int, labels)),
        }
        return Labelled(json.dumps(row))


@dataclass(eq=False)
class Label(beam.PTransform):
    labeller: Labeller
    scratch: Scratch[Labelled]

    def expand(self, input_or_inputs: Any) -> Any:
        return input_or_inputs | beam.Map(
            partial(_label, labeller=self.labeller, scratch=self.scratch)
        )


def _label(unit: Unit, labeller: Labeller, scratch: Scratch[Labelled]) -> None:
    records, unread = read_unit(unit, labeller.reader)
    if unread:
        raise MainEventError(f"{unread[0].shard} changed while the job was running")
    scratch.write(unit.number, list(map(labeller, records)))
