"""Knows files by their records, whatever their names, and says which records still need a row."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from posixpath import basename
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..input.pieces import HASH_SIZE, Piece
from ..input.scan import OldChecksums, Scan
from ..input.units import Slice
from .manifest import FileEntry, Hashes, Manifest, Range, ShardEntry, without

CHANGED = (
    "it has changed since its rows were written, and is left out:"
    " restore it, or use another OUTPUT or --overwrite"
)


@dataclass(frozen=True)
class Scanned:
    """A scan whose hashes have been stored, so that it is small."""

    scan: Scan
    hashes: Hashes | None  # None if the file has no records

    @property
    def url(self) -> str:
        return self.scan.file.url

    @property
    def whole_records(self) -> int:
        return self.scan.records - self.scan.fragments


class _Match(NamedTuple):
    shard: ShardEntry
    common: int  # how many of the file's first records are the shard's first


def store_hashes(scans: Sequence[Scan], save: Callable[[bytes], str]) -> list[Scanned]:
    name = save(b"".join(scan.hashes for scan in scans))
    stored, offset = [], 0
    for scan in scans:
        hashes = Hashes(scan.hashes[:HASH_SIZE].hex(), name, offset) if scan.records else None
        stored.append(Scanned(replace(scan, hashes=bytearray()), hashes))
        offset += len(scan.hashes)
    return stored


def old_checksums(manifest: Manifest) -> OldChecksums:
    old = [(shard, shard.checksum) for shard in manifest.shards if shard.checksum is not None]
    return OldChecksums(
        frozenset(shard.records for shard, _ in old),
        {shard.url: (shard.records, crc) for shard, crc in old if shard.is_damaged},
    )


class Ledger:
    """Changes the manifest's files and shards. Only files that start alike are ever compared."""

    def __init__(self, manifest: Manifest, load: Callable[[str], bytes]) -> None:
        self._manifest, self._load = manifest, load
        self._files = {file.url: file for file in manifest.files}
        self._shards = {shard.url: shard for shard in manifest.shards}
        self._with_rows = {each.shard for unit in manifest.units for each in unit.slices}
        self._by_sign: dict[object, list[ShardEntry]] = defaultdict(list)
        self._old_stamps = {
            file.url: file.stamp for file in manifest.files if file.shard == file.url
        }
        for shard in manifest.shards:
            self._index(shard)

    def enter(self, scans: Sequence[Scanned]) -> None:
        # A file with other content waits, since its old content may turn up under a new name.
        changed = {each.url: each for each in scans if self._has_changed(each)}
        for each in scans:
            if each.url not in changed:
                self._enter(each)
        given = {
            shard.url
            for file in self._files.values()
            if file.given and file.shard in self._shards and file.url not in changed
            for shard in self._held_in(self._shards[file.shard])
        }
        for each in changed.values():
            self._enter_changed(each, has_moved=self._files[each.url].shard in given)
        # The name of a file that has moved is free again.
        self._manifest.files = [
            file for file in self._files.values() if file.given or file.shard not in given
        ]
        self._manifest.shards = list(self._shards.values())

    def wanted(self, scans: Sequence[Scanned]) -> Iterator[tuple[Slice, Piece, bool]]:
        """The records without a row that these files hold, and whether they are fragments."""
        missing = self._manifest.missing()
        for each in scans:
            for shard, common in self._matches(each):
                gaps = missing.get(shard.url, [])
                missing[shard.url] = [left for gap in gaps for left in without(gap, [(0, common)])]
                sections = (0, min(common, shard.whole_records)), (shard.whole_records, common)
                for piece in each.scan.pieces if gaps else ():
                    for gap in gaps:
                        for section in sections:
                            start = max(piece.start, gap[0], section[0])
                            if start < (stop := min(piece.stop, gap[1], section[1])):
                                is_fragment = start >= shard.whole_records
                                yield Slice(shard.url, start, stop), piece, is_fragment

    def _has_changed(self, file: Scanned) -> bool:
        own = self._own(file)
        return own is not None and self._common(file, own) < self._files[file.url].records

    def _enter(self, file: Scanned) -> None:
        scan, match = file.scan, self._best_match(file)
        if not scan.records:
            shard = self._own(file)
        elif match is None:
            shard = self._add(file, [])
        else:
            shard = self._continue(file, *match)
        self._note(file, shard)

    def _continue(self, file: Scanned, shard: ShardEntry, common: int) -> ShardEntry:
        """For a file that starts as a known shard does."""
        scan = file.scan
        if common == shard.records and not shard.hashes:  # an older format stored none
            self._extend(shard, file, common, 0)
        if common == scan.records or shard.whole_records > common >= file.whole_records:
            return shard
        if shard.whole_records <= common < shard.records:
            common = self._forget_fragments(shard)
        if common == shard.records and shard.url.partition("#")[0] == file.url.partition("#")[0]:
            self._extend(shard, file, scan.records, min(scan.fragments, scan.records - common))
            return shard
        return self._add(file, [(0, common)], shard.first_records)

    def _enter_changed(self, file: Scanned, *, has_moved: bool) -> None:
        scan, entry, own = file.scan, self._files[file.url], self._own(file)
        assert own is not None
        common, match = self._common(file, own), self._best_match(file)
        if scan.problem and common >= file.whole_records:  # this try got less far than the last
            entry.problem = scan.problem
        elif shared := self._mended(file, own, common):
            self._note(file, self._add(file, shared))
        elif (has_moved and not common) or (match and match.common > common):
            del self._files[file.url]
            self._enter(file)
        elif own.url not in self._with_rows:
            if len(self._relatives(own)) == 1:  # nothing rests on it, so its name is free
                self._relatives(own).clear()
                del self._shards[own.url]
            del self._files[file.url]
            self._enter(file)
        else:
            entry.problem = CHANGED

    def _mended(self, file: Scanned, own: ShardEntry, common: int) -> list[Range]:
        """The records that have rows, if the file is the shard with its damage made good."""
        records = file.scan.records
        if 0 < common == own.records - 1 and records > common + (not own.is_damaged):
            return [(0, common)]  # its last record was half written, and yet could be parsed
        if not (own.is_damaged and own.hashes and file.hashes):
            return []
        is_known = np.isin(self._array(file.hashes, records), self._array(own.hashes, own.records))
        edges = np.flatnonzero(np.diff(is_known, prepend=False, append=False)).tolist()
        is_whole = not self._manifest.missing().get(own.url)
        is_alike = 2 * is_known.sum() > own.records
        return list(zip(edges[::2], edges[1::2], strict=True)) if is_whole and is_alike else []

    def _note(self, file: Scanned, shard: ShardEntry | None) -> None:
        earlier = self._files.get(file.url)
        self._files[file.url] = FileEntry(
            file.url,
            file.scan.file.stamp,
            shard.url if shard else None,
            min(file.whole_records, shard.whole_records) if shard else 0,
            file.scan.problem,
            given=earlier.given if earlier else True,
        )

    def _add(self, file: Scanned, shared: list[Range], first_records: int = 0) -> ShardEntry:
        names = (f"{file.url}#{number}" if number > 1 else file.url for number in count(1))
        url, scan = next(name for name in names if name not in self._shards), file.scan
        shard = ShardEntry(url, 0, first_records or file.whole_records, shared=shared)
        self._shards[url] = shard
        self._extend(shard, file, scan.records, scan.fragments)
        return shard

    def _extend(self, shard: ShardEntry, file: Scanned, records: int, fragments: int) -> None:
        shard.records, shard.fragments, shard.is_damaged = (
            records,
            fragments,
            bool(file.scan.problem),
        )
        shard.hashes, shard.checksum, shard.is_given_up = file.hashes, None, False
        self._index(shard)

    def _forget_fragments(self, shard: ShardEntry) -> int:
        """Their rejects, which have a unit to themselves, give way to the whole records' rows."""
        shard.records, shard.fragments = shard.whole_records, 0
        self._manifest.units = [
            unit
            for unit in self._manifest.units
            if not any(
                each.shard == shard.url and each.start >= shard.records for each in unit.slices
            )
        ]
        return shard.records

    def _held_in(self, shard: ShardEntry) -> list[ShardEntry]:
        """The shard, and those that it goes on from."""
        if not shard.shared:
            return [shard]
        end = shard.shared[0][1]
        return [shard, *(other for other in self._relatives(shard) if other.records <= end)]

    def _own(self, file: Scanned) -> ShardEntry | None:
        """The shard that was at this URL before."""
        entry = self._files.get(file.url)
        return self._shards.get(entry.shard or "") if entry else None

    def _best_match(self, file: Scanned) -> _Match | None:
        """Two files that merely open with the same records are not one shard."""
        own = self._own(file)
        matches = [
            match
            for match in self._matches(file)
            if match.shard is own
            or match.common >= max(1, min(file.whole_records, match.shard.first_records))
        ]
        return max(matches, key=lambda match: (match.common, match.shard is own), default=None)

    def _matches(self, file: Scanned) -> list[_Match]:
        if not file.hashes:
            return []
        signs = [
            file.hashes.first,
            *file.scan.checksums.items(),
            _name_and_stamp(file.url, file.scan.file.stamp),
        ]
        found = [shard for sign in signs for shard in self._by_sign.get(sign, ())]
        shards = {shard.url: shard for shard in (*found, self._own(file)) if shard}
        return [_Match(shard, self._common(file, shard)) for shard in shards.values()]

    def _index(self, shard: ShardEntry) -> None:
        if not any(other is shard for other in self._relatives(shard)):
            self._relatives(shard).append(shard)
        if shard.checksum is not None and shard.url in self._old_stamps:
            self._by_sign[_name_and_stamp(shard.url, self._old_stamps[shard.url])].append(shard)

    def _relatives(self, shard: ShardEntry) -> list[ShardEntry]:
        """The shards that start as this one does, and itself."""
        return self._by_sign[
            shard.hashes.first if shard.hashes else (shard.records, shard.checksum)
        ]

    def _common(self, file: Scanned, shard: ShardEntry) -> int:
        most = min(file.scan.records, shard.records)
        if not shard.hashes:
            return self._common_with_old(file, shard)
        if not file.hashes or file.hashes.first != shard.hashes.first:
            return 0
        if most <= 1 or file.hashes == shard.hashes:
            return most
        differs = self._array(file.hashes, most) != self._array(shard.hashes, most)
        return int(differs.argmax()) if differs.any() else most

    def _common_with_old(self, file: Scanned, shard: ShardEntry) -> int:
        """For a shard of format 1 or 2, whose reader may have cut the same file into other bytes."""
        scan, stamp = file.scan, self._old_stamps.get(shard.url, "")
        if _name_and_stamp(file.url, scan.file.stamp) == _name_and_stamp(shard.url, stamp):
            return min(scan.records, shard.records)
        # Among many files of one article, some share a CRC by chance.
        stems = {basename(url).partition(".")[0] for url in (file.url, shard.url)}
        is_likely = shard.records > 1 or len(stems) == 1 or stamp.startswith(f"{scan.file.size}/")
        if is_likely and scan.checksums.get(shard.records) == shard.checksum:
            return shard.records
        return shard.records - 1 if scan.completes_old and file.url == shard.url else 0

    def _array(self, hashes: Hashes, records: int) -> NDArray[np.uint64]:
        return np.frombuffer(self._load(hashes.name), np.uint64, records, hashes.offset)


def _name_and_stamp(url: str, stamp: str) -> tuple[str, str]:
    """Both stay when a local file is moved to another folder."""
    return basename(url), stamp
