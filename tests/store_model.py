"""Random histories of an input folder and its output, checked against a plain model of both."""

import gzip
import json
import random
from contextlib import contextmanager
from itertools import count

import pytest
from helpers import rows
from mainevent.storage.output.folder import Folder


def lines(start, stop):
    records = (
        {"id": n, "text": f"A storm sank {n} boats at Port Elvan."} for n in range(start, stop)
    )
    return "".join(json.dumps(record) + "\n" for record in records).encode()


@contextmanager
def stopping(after):
    """As a kill does: after some changes to the output, no other one reaches it."""
    changes = count(1)

    def limited(change):
        def change_or_stop(*arguments):
            if next(changes) > after:
                raise OSError("stopped")
            return change(*arguments)

        return change_or_stop

    with pytest.MonkeyPatch.context() as patch:
        for name in ("publish", "remove", "move", "exchange"):
            patch.setattr(Folder, name, limited(getattr(Folder, name)))
        yield


class History:
    def __init__(self, cli, store, root, seed):
        self.cli, self.store, self.root, self.random = cli, store, root, random.Random(seed)
        self.files = {}  # the ids in each, by name
        self.names, self.next_id = count(), 0
        self.rows = {}  # each row that a reader has seen, by id

    def add(self):
        self._write(f"{next(self.names)}.jsonl", self._new_ids())

    def append(self):
        name = self._any()
        self._write(name, self.files[name] + self._new_ids())

    def copy(self, ending=None):
        name = self._any()
        self._write(f"{next(self.names)}.{ending or name.partition('.')[2]}", self.files[name])
        return name

    def move(self):
        self.delete(self.copy())

    def gzip(self):
        self.delete(self.copy("jsonl.gz"))

    def delete(self, name=None):
        name = name or self._any()
        del self.files[name]
        self.store.rm(f"{self.root}/in/{name}")

    def remove_work(self):
        if files := self._find("out/_work"):
            self.store.rm(files)

    def kill(self):
        with stopping(after=self.random.randrange(2, 22)):
            self._run()
        self._look()

    def rerun(self):
        result = self._run()
        assert result.status in (0, 3), result.err
        assert "has changed" not in result.out
        self._look()
        assert {n for ids in self.files.values() for n in ids} <= self.rows.keys()
        links = rows(f"{self.root}/out", "links", self.store)
        assert sorted(int(link["id"]) for link in links) == sorted(self.rows)
        manifest = json.loads(self.store.cat(f"{self.root}/out/_manifest.json"))
        assert (manifest["status"], manifest["counts"]["records"]) == ("done", len(self.rows))

    def _look(self):
        """No row is there twice, and every row that was there still is."""
        found = rows(f"{self.root}/out", store=self.store) if self._find("out/events") else []
        now = {int(row["id"]): row for row in found}
        assert len(now) == len(found) == len({(row["shard"], row["record"]) for row in found})
        assert {n: now.get(n) for n in self.rows} == self.rows
        self.rows = now

    def _run(self):
        url = self.store.unstrip_protocol(self.root)
        return self.cli("run", f"{url}/in", "-o", f"{url}/out", "--no-abstract", "--workers", 1)

    def _find(self, folder):
        self.store.invalidate_cache()
        return self.store.find(f"{self.root}/{folder}")

    def _any(self):
        return self.random.choice(sorted(self.files))

    def _new_ids(self):
        start, self.next_id = self.next_id, self.next_id + self.random.choice([1, 5, 70, 150])
        return list(range(start, self.next_id))

    def _write(self, name, ids):
        self.files[name], data = ids, b"".join(lines(n, n + 1) for n in ids)
        self.store.pipe_file(
            f"{self.root}/in/{name}", gzip.compress(data) if name.endswith("z") else data
        )


def check_random_history(cli, store, root, seed, steps=20):
    history = History(cli, store, root, seed)
    actions = "add append append move gzip delete kill kill remove_work rerun".split()
    for action in history.random.choices(actions, k=steps):
        getattr(history, action if history.files else "add")()
    history.add()
    history.rerun()
