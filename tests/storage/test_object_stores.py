"""S3 is a real SeaweedFS, behind a proxy that can misbehave. GCS is an emulator."""

import gzip
import http.client
import json
import os
import random
import socket
import subprocess
import threading
import time
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import fsspec
import pytest
from helpers import MAINEVENT, ROOT, free_port, rows, wait_until
from mainevent.models.t5.checkpoint import Checkpoint
from mainevent.transforms import members
from store_model import check_random_history

KEY, SECRET = "AKIAMAINEVENTTEST", "wJalrXUtnFEMI-not-a-real-secret"


@pytest.fixture(scope="module")
def seaweed(tool, tmp_path_factory):
    folder = tmp_path_factory.mktemp("seaweed")
    user = {
        "name": "test",
        "credentials": [{"accessKey": KEY, "secretKey": SECRET}],
        "actions": ["Admin", "Read", "List", "Write"],
    }
    (folder / "s3.json").write_text(json.dumps({"identities": [user]}))
    ports = {
        f"{part}.port{kind}": free_port()
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    }
    command = [
        tool("weed"), "server", f"-dir={folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3", "-s3.port.iceberg=0",
        f"-s3.config={folder}/s3.json", "-master.telemetry=false", "-master.volumeSizeLimitMB=512", "-volume.max=20",
        *(f"-{name}={port}" for name, port in ports.items()),
    ]  # fmt: skip
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as server:
        store = fsspec.filesystem(
            "s3",
            key=KEY,
            secret=SECRET,
            endpoint_url=f"http://127.0.0.1:{ports['s3.port']}",
            use_listings_cache=False,
        )

        def is_ready():
            assert server.poll() is None
            with suppress(Exception):
                socket.create_connection(("127.0.0.1", ports["s3.port"])).close()
                store.makedirs("news", exist_ok=True)
                return store.pipe_file("news/ready", b"yes") or True

        try:
            wait_until(is_ready)
            yield store, ports["s3.port"]
        finally:
            server.kill()


class Proxy(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = self.server.choose_fault(self.path)
        self.server.faults[fault] += 1
        if fault == "500":
            return self.send_error(500)
        if fault == "slow":
            time.sleep(0.5)
        store = http.client.HTTPConnection("127.0.0.1", self.server.store_port)
        store.request(self.command, self.path, body, self.headers)
        reply = store.getresponse()
        content = reply.read()
        if fault == "dropped":  # after the store has acted on it
            return None
        self.send_response_only(reply.status)
        for name, value in reply.getheaders():
            if name not in ("Transfer-Encoding", "Content-Length") or self.command == "HEAD":
                self.send_header(name, value)
        if self.command != "HEAD":
            self.send_header("Content-Length", str(len(content)))
        self.send_header("Connection", "close")
        self.end_headers()
        return self.wfile.write(content[: len(content) // 2] if fault == "cut" else content)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay  # noqa: N815
    protocol_version = "HTTP/1.1"

    def handle(self):
        self.handle_one_request()

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy(seaweed):
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        server.store_port, server.faults, server.choose_fault = (
            seaweed[1],
            Counter(),
            lambda _: None,
        )
        server.socket.listen(128)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def s3(seaweed):
    return seaweed[0]


def mainevent(*arguments, port=9, **environment):
    environment = {
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
    } | environment
    return subprocess.run(
        [MAINEVENT, *map(str, arguments)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=300,
    )


def results(events):
    return [event | {"shard": None} for event in events]


def test_a_listing_of_several_pages_on_two_workers(seaweed, s3, shard):
    lines = shard("a.jsonl", 1100).read_bytes().splitlines()
    s3.pipe(
        {f"news/many/{number:04}.json": line for number, line in enumerate(lines)}
        | {"news/many/_SUCCESS": b""},
        batch_size=16,
    )
    command = ("run", "s3://news/many", "-o", "s3://news/many-out", "--no-abstract", "--workers", 2)
    assert mainevent(*command, port=seaweed[1]).returncode == 0
    assert [row["id"] for row in rows("news/many-out", store=s3)] == [
        f"a.jsonl-{n}" for n in range(1100)
    ]
    assert "Skipped    1,100 records" in mainevent(*command, port=seaweed[1]).stdout


def test_the_briefing_and_its_watchlist(seaweed, s3, run, shard, out):
    run(shard("a.jsonl", 3))
    s3.put(str(out), "news/night", recursive=True)
    s3.pipe("news/watch.txt", b"Port Elvan")
    for name in ("news/brief.html", "news/brief.md"):
        options = ("--watch", "s3://news/watch.txt", "-o", f"s3://{name}")
        result = mainevent("report", "s3://news/night", *options, port=seaweed[1])
        assert result.returncode == 0, result.stderr
        assert b"Port Elvan" in s3.cat(name)


def test_errors_delays_and_dropped_connections_change_no_row(proxy, s3, run, shard, out):
    paths = [shard(f"{name}.jsonl", 70) for name in "abc"]
    run(*paths)
    s3.pipe({f"news/flaky/{path.name}.gz": gzip.compress(path.read_bytes()) for path in paths})
    generator = random.Random(0)
    proxy.choose_fault = lambda _: generator.choice([None] * 6 + ["500", "slow", "dropped", "cut"])
    result = mainevent(
        "run",
        "s3://news/flaky",
        "-o",
        "s3://news/flaky-out",
        "--no-abstract",
        port=proxy.server_port,
    )
    assert (result.returncode, len(proxy.faults)) == (0, 5), result.stderr
    assert results(rows("news/flaky-out", store=s3)) == results(rows(out))


def test_retries_are_bounded_and_the_next_run_makes_up_for_an_outage(proxy, s3, shard):
    s3.pipe({f"news/outage/{name}.jsonl": shard(name, 5).read_bytes() for name in ("good", "lost")})
    command = ("run", "s3://news/outage", "-o", "s3://news/outage-out", "--no-abstract")
    proxy.choose_fault = lambda path: "500" if "lost.jsonl" in path else None
    result = mainevent(*command, port=proxy.server_port)
    assert (result.returncode, "Problem    s3://news/outage/lost.jsonl" in result.stdout) == (
        3,
        True,
    ), result.stderr
    assert 5 <= proxy.faults["500"] <= 50
    proxy.choose_fault = lambda path: "500" if "list-type" in path else None
    result = mainevent(*command, port=proxy.server_port)
    assert (
        result.returncode,
        result.stderr.count("\n"),
        len(rows("news/outage-out", store=s3)),
    ) == (1, 1, 5)
    proxy.choose_fault = lambda _: None
    assert mainevent(*command, port=proxy.server_port).returncode == 0
    assert len(rows("news/outage-out", store=s3)) == 10


def test_no_credential_reaches_the_log_or_the_output(seaweed, s3, shard):
    s3.pipe("news/secret/a.jsonl", shard("a.jsonl", 3).read_bytes())
    command = ("run", "s3://news/secret", "-o", "s3://news/secret-out", "--no-abstract")
    done = mainevent(*command, port=seaweed[1], MAINEVENT_LOG="debug")
    denied = mainevent(
        *command, port=seaweed[1], MAINEVENT_LOG="debug", AWS_SECRET_ACCESS_KEY=f"{SECRET}!"
    )
    assert (done.returncode, denied.returncode, len(done.stderr) > 1000) == (0, 1, True)
    everything = repr(
        (
            done.stdout,
            done.stderr,
            denied.stderr,
            s3.cat("news/secret-out", recursive=True, on_error="omit"),
        )
    )
    assert (KEY in everything, SECRET in everything, "a.jsonl" in everything) == (
        False,
        False,
        True,
    )


def test_model_folders_in_a_bucket(seaweed, s3, cli, examples, tmp_path):
    s3.put_file(ROOT / "models/extractive/ranker.json", "news/ranker/ranker.json")
    for file in Checkpoint.for_style(None, None).adapters[0].parent.iterdir():
        s3.put_file(file, f"news/t5/{file.name}")
    command = ("extract", examples / "wire.txt", "--abstract")
    result = mainevent(
        *command,
        "--model",
        "s3://news/t5",
        "--method",
        "ranker:model=s3://news/ranker",
        port=seaweed[1],
    )
    assert result.stdout.replace(":model=s3://news/ranker", "") == cli(*command).out != ""
    assert (
        "no model folder at s3://news/t6"
        in mainevent(*command, "--model", "s3://news/t6", port=seaweed[1]).stderr
    )


def test_gcs(run, shard, out):
    from gcp_storage_emulator.server import create_server

    port, path = free_port(), shard("a.jsonl", 70)
    run(path)
    with create_server("127.0.0.1", port, in_memory=True, default_bucket="news"):
        endpoint = f"http://127.0.0.1:{port}"
        store = fsspec.filesystem(
            "gs", token="anon", endpoint_url=endpoint, use_listings_cache=False
        )
        store.pipe_file("news/in/a.jsonl", path.read_bytes())
        command = ("run", "gs://news/in", "-o", "gs://news/out", "--no-abstract")
        first, second = (mainevent(*command, STORAGE_EMULATOR_HOST=endpoint) for _ in range(2))
        assert (first.returncode, "Skipped    70" in second.stdout) == (0, True), first.stderr
        assert results(rows("news/out", store=store)) == results(rows(out))


class Transcoding(BaseHTTPRequestHandler):
    """Serves one object as GCS does with `Content-Encoding: gzip`: it ignores any range."""

    def do_GET(self):
        name, packed = self.server.name, self.server.packed
        about = {"name": name, "bucket": "news", "size": len(packed), "contentEncoding": "gzip"}
        is_content = "alt=media" in self.path
        listing = {
            "items": [about]
            if f"prefix={name}%2F" not in self.path and f"prefix={name}/" not in self.path
            else []
        }
        body = (
            packed if is_content else json.dumps(about if "/o/" in self.path else listing).encode()
        )
        self.send_response(200)
        self.send_header(
            *("Content-Encoding", "gzip") if is_content else ("Content-Type", "application/json")
        )
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz"])
def test_a_gcs_object_that_is_unpacked_in_transit_is_read_whole(shard, name):
    with ThreadingHTTPServer(("127.0.0.1", 0), Transcoding) as server:
        server.name, server.packed = name, gzip.compress(shard("a.jsonl", 70).read_bytes())
        threading.Thread(target=server.serve_forever, daemon=True).start()
        endpoint = f"http://127.0.0.1:{server.server_port}"
        result = mainevent(
            "extract", f"gs://news/{name}", "--json",
            STORAGE_EMULATOR_HOST=endpoint, FSSPEC_GS_TOKEN="anon", NO_GCE_CHECK="true",
        )  # fmt: skip
        server.shutdown()
    assert (result.returncode, result.stdout.count("\n")) == (0, 70), result.stderr


@pytest.mark.parametrize("seed", range(100, 100 + int(os.environ.get("MAINEVENT_HISTORIES", 2))))
def test_random_histories_on_s3(seaweed, s3, cli, monkeypatch, seed):
    options = {"key": KEY, "secret": SECRET, "endpoint_url": f"http://127.0.0.1:{seaweed[1]}"}
    monkeypatch.setitem(fsspec.config.conf, "s3", options)
    monkeypatch.setattr(members, "_ARTICLES_A_PART", 200)
    check_random_history(cli, s3, f"news/history-{seed}", seed)
