"""Scans cut files into pieces that a worker can read alone, and little is read twice."""

import csv
import gzip
import json
import random
import threading
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from fsspec.implementations.local import LocalFileOpener
from helpers import manifest, rows
from mainevent.storage.input.articles import ArticleReader
from mainevent.storage.input.pieces import read_piece
from mainevent.storage.input.scan import Scanner, into_tasks
from mainevent.storage.input.shards import InputFile, list_files, read_records
from mainevent.storage.input.units import MOST_RECORDS, Slice, UnitSize, pack
from mainevent.storage.output.manifest import without
from mainevent.storage.scratch import Scratch

READER = ArticleReader()


def write(path, count, padding=0, row_group=50):
    generator = random.Random(0)
    records = [
        {
            "id": str(n),
            "text": f"A storm sank {n} boats.",
            "pad": generator.randbytes(padding).hex(),
        }
        for n in range(count)
    ]
    lines = [json.dumps(record) + "\n" for record in records]
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(records), path, row_group_size=row_group)
    elif path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([records[0], *(record.values() for record in records)])
    elif path.suffix == ".gz":
        path.write_bytes(gzip.compress("".join(lines).encode(), 1))
    elif path.suffix == ".json":
        path.write_text(json.dumps(records, indent=1))
    else:
        path.write_text(("\n" if path.stem == "spaced" else "").join(lines))
    return path


def scan(path):
    scanner = Scanner(READER, UnitSize(0), Scratch(str(path.parent), str).save)
    return scanner(list_files([str(path)]))[0]


@pytest.mark.parametrize(
    ("name", "count", "row_group", "kind"),
    [
        ("a.jsonl", 300, 0, "lines"),
        ("spaced.jsonl", 300, 0, "spooled"),
        ("a.json", 300, 0, "spooled"),
        ("a.jsonl.gz", 300, 0, "spooled"),
        ("a.jsonl.gz", 10, 0, "whole"),
        ("a.csv", 300, 0, "spooled"),
        ("a.parquet", 300, 20, "row_groups"),
        ("a.parquet", 300, 300, "spooled"),
    ],
)
def test_the_pieces_hold_each_record_once(tmp_path, name, count, row_group, kind):
    found = scan(write(tmp_path / name, count, row_group=row_group))
    assert {piece.kind for piece in found.pieces} == {kind}
    records = [record for piece in found.pieces for record in read_piece(piece, READER.hints)]
    assert (len(records), records) == (count, list(read_records(found.file.url, READER.hints)))


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_a_piece_of_a_file_that_changed_or_vanished_gives_nothing(tmp_path, name):
    piece = scan(path := write(tmp_path / name, 300)).pieces[1]
    write(path, 300, padding=1)
    assert read_piece(piece, READER.hints) is None
    path.unlink()
    assert read_piece(piece, READER.hints) is None


def test_units_keep_the_order_and_their_limit(tmp_path):
    generator, piece = random.Random(0), scan(write(tmp_path / "a.jsonl", 1)).pieces[0]
    for _ in range(50):
        sizes = generator.choices([1, 70, 999, 1000], k=20)
        slices = [(Slice(str(name), 0, size), piece) for name, size in enumerate(sizes)]
        units = list(pack(slices, UnitSize(generator.choice([0, 10**6]))))
        assert [each for unit in units for each in unit] == slices
        assert all(0 < sum(own.stop for own, _ in unit) <= MOST_RECORDS for unit in units)


def test_small_files_are_scanned_together_and_large_ones_alone():
    small = [InputFile(str(n), "3000/1") for n in range(20_000)]
    large = [InputFile(name, f"{10**9}/1") for name in "ab"]
    assert list(map(len, into_tasks(small + large, 2))) == [500] * 40 + [1, 1]


def test_ranges_are_taken_out_as_sets_are():
    generator = random.Random(0)
    for _ in range(300):
        whole, *parts = (tuple(sorted(generator.choices(range(20), k=2))) for _ in range(4))
        left = [n for gap in without(whole, parts) for n in range(*gap)]
        assert left == sorted(set(range(*whole)).difference(*(range(*part) for part in parts)))


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet", "a.jsonl.gz", "a.csv"])
def test_the_launcher_reads_no_input_and_workers_read_it_twice(
    run, tmp_path, out, monkeypatch, name
):
    """The job runs on a thread of its own, so the main thread is the launcher."""
    path, read = write(tmp_path / name, 1000, padding=8000), Counter()

    def counting(method):
        def counted(self, *arguments):
            data = getattr(self.f, method)(*arguments)
            if self.path == str(path):
                read[threading.current_thread() is threading.main_thread()] += len(data)
            return data

        return counted

    for method in ("read", "read1"):
        monkeypatch.setattr(LocalFileOpener, method, counting(method), raising=False)
    assert (run(path, "--no-stories", "--workers", 1).status, len(rows(out))) == (0, 1000)
    assert (read[True], len(manifest(out)["units"]) > 2) == (0, True)
    footers = 2 * 2**16 * (path.suffix == ".parquet")  # Arrow looks for one in the last 64 kB
    assert 1 <= (read[False] - footers) / path.stat().st_size <= 2
