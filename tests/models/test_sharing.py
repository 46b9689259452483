"""What goes to the GPU: trimmed briefs, to one engine for all of a user's processes."""

import os
import stat
import subprocess
import sys
import tempfile

import pytest
from mainevent.models import MainEventError
from mainevent.models.abstractive.abstractor import Abstractor
from mainevent.models.abstractive.settings import AbstractSettings
from mainevent.models.abstractive.sharing import SharedEngine
from mainevent.models.extractive.brief import Brief
from mainevent.models.extractive.extractor import Extractor

HOST = """
import os, sys
from mainevent.models.abstractive.sharing import SharedEngine

class Engine:
    device = "cuda"

    def generate(self, prompts):
        return [(os.getpid(), 1 / prompt) for prompt in prompts]

SharedEngine("test", Engine)
print("ready", flush=True)
sys.stdin.read()
"""


class Engine:
    device = "cuda"

    def generate(self, prompts):
        return [(os.getpid(), 1 / prompt) for prompt in prompts]


@pytest.fixture
def folder(monkeypatch, tmp_path_factory):
    short = str(tmp_path_factory.mktemp("t"))  # a socket's path has a limit
    monkeypatch.setenv("TMPDIR", short)
    monkeypatch.setattr(tempfile, "tempdir", short)
    return f"{short}/mainevent-t5-{os.getuid()}"


def test_one_process_serves_the_others_until_it_ends_quietly(folder):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", HOST], text=True, **pipes) as host:
        assert host.stdout.readline() == "ready\n"
        engine = SharedEngine("test", Engine)
        with pytest.raises(MainEventError, match="ZeroDivisionError"):
            engine.generate([0])
        assert engine.generate([1, 2]) == [(host.pid, 1), (host.pid, 0.5)]
        assert engine.device == "cuda"
        assert host.communicate() == ("", "")
    assert engine.generate([4]) == [(os.getpid(), 0.25)]
    assert stat.S_IMODE(os.stat(folder).st_mode) == 0o700


def test_a_host_that_cannot_load_makes_way(folder):
    with pytest.raises(ZeroDivisionError):
        SharedEngine("test", lambda: 1 / 0)
    assert SharedEngine("test", Engine).generate([1]) == [(os.getpid(), 1)]


def test_a_folder_that_others_can_enter_is_refused(folder):
    os.mkdir(folder)
    os.chmod(folder, 0o755)
    with pytest.raises(MainEventError, match="open to other users"):
        SharedEngine("test", Engine)


def test_a_trimmed_brief_gives_the_same_abstract(documents):
    sentences = [
        "Veda Ferries said on Monday that it lost money.",
        "The company will cut 300 jobs.",
    ]
    briefs = [Brief("en", "Veda Ferries to cut jobs", sentences, [1, 0])]
    for document in documents.values():
        brief = Extractor()(document).brief
        briefs += [brief, brief._replace(ranking=brief.ranking[::-1])]
    abstractor = Abstractor(AbstractSettings())
    write, trimmed = abstractor.on("cpu"), list(map(abstractor.trimmed, briefs))
    assert write(trimmed) == write(briefs)
    assert write(trimmed[:1])[0].text.startswith("Veda Ferries will cut")
    assert sum(len(brief.sentences) == 1 for brief in trimmed) > len(documents) / 2
