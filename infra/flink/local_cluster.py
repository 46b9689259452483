"""Runs `mainevent run` on a Flink cluster of two task managers, on this Linux machine.

Usage: local_cluster.py INPUT... -o OUTPUT [options]. `make flink` fetches the jars first.
Or: local_cluster.py PIPELINE.py [arguments], which runs your own script with Beam's options added.

Beam's Java servers listen on every interface and run whatever they are sent. So all of this runs
in a network of its own, with nothing but loopback, and reads only local files and cached models.
"""

import fcntl
import json
import os
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.request import urlopen

JARS = Path(__file__).resolve().parents[2] / ".tools/flink"
_INSIDE = "MAINEVENT_OWN_NETWORK"
_REST, _JOBS = 8081, 8099
_BEAM_OPTIONS = [
    "--runner=PortableRunner",
    f"--job_endpoint=localhost:{_JOBS}",
    "--environment_type=PROCESS",
    f"--environment_options=process_command={Path(__file__).resolve().with_name('boot.py')}",
    "--sdk_location=container",
    "--parallelism=2",
    "--experiments=disable_logging_submission_environment",
]
_FLINK = "org.apache.flink.runtime"
_OPENS = [
    f"--add-opens=java.base/{package}=ALL-UNNAMED"
    for package in ("java.lang", "java.net", "java.nio", "java.util", "java.util.concurrent")
]
_SIZES = {
    "taskmanager.cpu.cores": "1",
    "taskmanager.memory.task.heap.size": "512m",
    "taskmanager.memory.task.off-heap.size": "256m",
    "taskmanager.memory.managed.size": "128m",
    "taskmanager.memory.network.min": "256m",  # each shuffle takes 16 MB a slot
    "taskmanager.memory.network.max": "256m",
    "taskmanager.memory.framework.heap.size": "128m",
    "taskmanager.memory.framework.off-heap.size": "128m",
    "taskmanager.memory.jvm-metaspace.size": "256m",
    "taskmanager.memory.jvm-overhead.min": "192m",
    "taskmanager.memory.jvm-overhead.max": "192m",
}


@contextmanager
def local_cluster() -> Iterator[None]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="flink-")))
        _configure(folder)

        def start(*command: str) -> None:
            # boot.py runs on the first `python` that it finds.
            path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
            log = None if os.environ.get("MAINEVENT_LOG") else subprocess.DEVNULL
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=os.environ | {"PATH": path},
                stdout=log,
                stderr=log,
                process_group=0,
            )
            stack.callback(_stop, process)

        def java(jars: str, main: str, *arguments: str) -> None:
            options = (*_OPENS, "-XX:TieredStopAtLevel=1", "-Xmx1g", f"-Djava.io.tmpdir={folder}")
            start("java", *options, "-cp", f"{JARS / jars}/*", main, *arguments)

        configured = ("--configDir", str(folder))
        java("pyflink/lib", f"{_FLINK}.entrypoint.StandaloneSessionClusterEntrypoint", *configured)
        for _ in range(2):
            java("pyflink/lib", f"{_FLINK}.taskexecutor.TaskManagerRunner", *configured)
        java(
            "job-server", "org.apache.beam.runners.flink.FlinkJobServerDriver",
            f"--flink-master=localhost:{_REST}", "--job-host=localhost", f"--job-port={_JOBS}",
            "--artifact-port=0", "--expansion-port=-1", f"--artifacts-dir={folder}/artifacts",
        )  # fmt: skip

        _await("two task managers", lambda: _ask_flink("overview")["taskmanagers"] == 2)
        _await("the job server", lambda: _listens(_JOBS))
        yield


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("localhost", port)) == 0


def _configure(folder: Path) -> None:
    hosts = ("jobmanager.rpc.address", "jobmanager.bind-host", "rest.address", "rest.bind-address",
             "taskmanager.host", "taskmanager.bind-host")  # fmt: skip
    settings = (
        dict.fromkeys(hosts, "localhost")
        | _SIZES
        | {
            "rest.port": _REST,
            "taskmanager.numberOfTaskSlots": 2,  # so that one can finish the job alone
            "taskmanager.load-balance.mode": "SLOTS",
            "heartbeat.interval": "2s",
            "restart-strategy.type": "fixed-delay",
            "restart-strategy.fixed-delay.attempts": 5,
            "restart-strategy.fixed-delay.delay": "3s",
        }
    )
    (folder / "config.yaml").write_text(json.dumps(settings))


def _await(name: str, is_ready: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        with suppress(OSError):
            if is_ready():
                return
        time.sleep(0.2)
    raise TimeoutError(f"{name} did not start: MAINEVENT_LOG=info shows the logs")


def _stop(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _enter_own_network() -> None:
    if os.environ.get(_INSIDE) != str(os.getpid()):
        os.environ[_INSIDE] = str(os.getpid())
        os.execvp("unshare", ["unshare", "--map-root-user", "--net", sys.executable, *sys.argv])
    set_flags, up = 0x8914, 1
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, set_flags, struct.pack("16sH22x", b"lo", up))


def _ask_flink(path: str) -> Any:
    with urlopen(f"http://localhost:{_REST}/{path}") as reply:
        return json.load(reply)


if __name__ == "__main__":
    from mainevent.pipelines.cli import main

    arguments = sys.argv[1:]
    is_script = bool(arguments) and arguments[0].endswith(".py")
    # The plan finds mistakes early, and fetches the model while there is still a network.
    needs_plan = not is_script and _INSIDE not in os.environ
    if needs_plan and (status := main(["run", *arguments, "--dry-run"])):
        sys.exit(status)
    sys.stdout.flush()
    _enter_own_network()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with local_cluster():
        if is_script:
            status = subprocess.call([sys.executable, *arguments, *_BEAM_OPTIONS])
        else:
            status = main(["run", *arguments, "--", *_BEAM_OPTIONS])
        for job in _ask_flink("jobs/overview")["jobs"]:
            failures = _ask_flink(f"jobs/{job['jid']}/exceptions")["exceptionHistory"]["entries"]
            print(f"\nFlink's job is {job['state']}. Failures on the way: {len(failures)}.")
    sys.exit(status)
