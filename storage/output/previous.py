"""The earlier output whose stories a run continues. It is only ever read."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ...models.errors import UsageError
from ..input.shards import canonical_url
from .dataset import Dataset
from .folder import Folder
from .manifest import Stories
from .members import story_numbers
from .tables import INDEX_PASTS, STORY_INDEX

_LOG = logging.getLogger(__name__)


@dataclass(frozen=True)
class Previous:
    dataset: Dataset
    stories: Stories

    @classmethod
    def open(cls, url: str) -> "Previous":
        """Raises `UsageError` unless its stories can be continued."""
        dataset = Dataset(Folder(canonical_url(url)))
        manifest = dataset.read_manifest()
        if manifest is None:
            raise UsageError(f"the previous output {url} does not exist: check --previous")
        if manifest.status != "done":
            raise UsageError(f"the previous output {url} is unfinished: run that night again first")
        stories = manifest.stories
        index = stories.parts_of(STORY_INDEX) if stories else []
        if not (stories and index and {*index} <= {*dataset.folder.files(STORY_INDEX)}):
            raise UsageError(
                f"the previous output {url} has no story index, as with --no-stories or before"
                " release 0.3.0: run that night again with --overwrite, or give --no-previous"
            )
        return cls(dataset, stories)

    def rows(self, table: str) -> Iterator[dict[str, Any]]:
        for name in self.stories.parts_of(table):
            yield from self.dataset.read_part(name).to_pylist()

    def story_ids(self) -> Iterator[int]:
        for name in self.stories.parts_of(INDEX_PASTS):
            yield from story_numbers(self.dataset.read_part(name, ["story_id"])).tolist()


def default_previous(output: str, nights: Iterable[str], *, overwrite: bool) -> str | None:
    """The one that the output was begun with, else the first of the nights that is finished."""
    manifest = Dataset(Folder(output)).read_manifest()
    if manifest and manifest.units and not overwrite:
        return manifest.settings.get("previous")
    for url in nights:
        manifest = Dataset(Folder(url)).read_manifest()
        if manifest and manifest.status != "done":
            _LOG.warning("%s is unfinished, so its stories are not continued", url)
        elif manifest and manifest.stories and manifest.stories.parts_of(STORY_INDEX):
            return url
        elif manifest:  # a schedule must go on after an upgrade
            _LOG.warning("%s has no story index, so all stories begin anew", url)
            break
    return None
