"""Nothing here reaches Google: graphs are built offline, and requests checked against the API's types."""

import os
import re
import runpy
import shlex
import subprocess
import sys
from importlib.metadata import version

import apache_beam as beam
import pytest
from google.cloud.dataflow_v1beta3 import LaunchFlexTemplateRequest, TemplateMetadata
from helpers import ROOT, manifest

INFRA = ROOT / "infra"
OFFLINE = ["--no_auth", "--dry_run=true", "--dataflow_endpoint=https://127.0.0.1"]
VARIABLES = {
    "PROJECT": "desk", "REGION": "europe-west4", "IMAGE": "europe-west4-docker.pkg.dev/desk/images/mainevent:gpu",
    "INPUT": "gs://feeds/{date}/", "OUTPUT": "gs://events/{date}", "STAGING": "gs://staging/mainevent",
}  # fmt: skip


@pytest.fixture
def jobs(monkeypatch):
    """The jobs that would have gone to Dataflow."""
    built, run = [], beam.Pipeline.run

    def keep(pipeline, *arguments):
        result = run(pipeline, *arguments)
        built.append(result.job)
        return result

    monkeypatch.setattr(beam.Pipeline, "run", keep)
    return built


def test_the_documented_command_asks_for_a_gpu_for_t5_alone(cli, jobs, examples, out, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "not-for-the-graph")
    command = re.search(
        r"mainevent run [^`]*DataflowRunner[^`]*", (ROOT / "docs/deploying.md").read_text()
    )[0]
    values = VARIABLES | {"INPUT": str(examples), "OUTPUT": str(out)}
    words = shlex.split(
        re.sub(r"\$(\w+)", lambda name: values[name[1]], command.replace("\\\n", ""))
    )
    result = cli(*words[1:], *OFFLINE, "--no_wait_until_finish")
    assert (result.status, result.out.startswith("Submitted"), manifest(out)["status"]) == (
        0,
        True,
        "running",
    )

    graph = jobs[-1].proto_pipeline
    steps = [
        step
        for step in graph.components.transforms.values()
        if step.environment_id and not step.subtransforms
    ]
    environments = {
        step.unique_name: graph.components.environments[step.environment_id] for step in steps
    }
    hints = {
        name: environment.resource_hints.get("beam:resources:accelerator:v1")
        for name, environment in environments.items()
    }
    assert {hint for name, hint in hints.items() if name.startswith("Abstract/T5")} == {
        words[words.index("--accelerator") + 1].encode()
    }
    assert {hint for name, hint in hints.items() if not name.startswith("Abstract/T5")} == {None}
    assert all(
        VARIABLES["IMAGE"].encode() in environment.payload for environment in environments.values()
    )
    assert b"not-for-the-graph" not in graph.SerializeToString()
    assert b"Port Elvan" not in graph.SerializeToString()


def test_the_template_makes_a_job_even_with_nothing_left_to_do(
    run, jobs, shard, out, tmp_path, monkeypatch
):
    path = shard("a.jsonl", 3)
    monkeypatch.setattr(sys, "argv", [
        "launch.py", f"--input={path}", f"--output={out}", "--options=--no-abstract -n 3", "--runner=DataflowRunner",
        "--project=desk", "--region=europe-west4", "--temp_location=gs://staging/temp",
        f"--template_location={tmp_path}/job", f"--sdk_container_image={VARIABLES['IMAGE']}", *OFFLINE,
    ])  # fmt: skip
    subprocess.run(
        [sys.executable, INFRA / "dataflow/launch.py", *sys.argv[1:4]],
        check=True,
        capture_output=True,
    )
    assert manifest(out)["counts"]["events"] == 3
    with pytest.raises(SystemExit, match=r"^0$"):
        runpy.run_path(INFRA / "dataflow/launch.py")
    assert any(
        "Commit" in step.unique_name
        for step in jobs[-1].proto_pipeline.components.transforms.values()
    )


def test_the_schedule_sends_a_valid_request_and_grants_few_roles(tmp_path):
    (tmp_path / "gcloud").write_text(f"#!/bin/sh\nprintf '%s\\n' \"$@\" >> {tmp_path}/calls\n")
    (tmp_path / "gcloud").chmod(0o755)
    options = "--accelerator 'type:nvidia-l4;count:1' --keep \"by line\""
    environment = (
        os.environ | VARIABLES | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "OPTIONS": options}
    )
    subprocess.run(INFRA / "dataflow/schedule.sh", env=environment, check=True)
    calls = (tmp_path / "calls").read_text()
    launch = LaunchFlexTemplateRequest.from_json(
        re.search("--message-body=(.*)", calls)[1]
    ).launch_parameter
    assert dict(launch.parameters) == {
        "input": VARIABLES["INPUT"],
        "output": VARIABLES["OUTPUT"],
        "options": options,
    }
    metadata = TemplateMetadata.from_json((INFRA / "dataflow/metadata.json").read_text())
    for parameter in metadata.parameters:
        assert all(
            re.match(pattern, launch.parameters[parameter.name]) for pattern in parameter.regexes
        )
    assert re.findall(r"buckets\nadd-iam-policy-binding\ngs://feeds\n.*\n--role=(.*)", calls) == [
        "roles/storage.objectViewer"
    ]
    assert set(re.findall(r"roles/[\w.]+", calls)) == set(
        re.findall(r"roles/[\w.]+", (ROOT / "docs/deploying.md").read_text())
    )


# Refuses to make anything twice, and knows a new account only from the third time that it is named.
GCLOUD = """#!/bin/sh
cd "$(dirname "$0")"
echo "$*" >> calls
case "$*" in
  "iam service-accounts create "*) exec mkdir "$4" ;;
  "scheduler jobs create "*) exec mkdir job ;;
  "scheduler jobs describe "* | "scheduler jobs update "*) exec test -d job ;;
esac
name=$(echo "$*" | grep -o 'mainevent-[a-z]*@' | tail -1 | tr -d @)
[ -z "$name" ] || { [ -d "$name" ] && echo "$*" >> "$name/seen" && [ "$(wc -l < "$name/seen")" -gt 2 ]; }
"""


def test_the_schedule_waits_for_new_accounts_and_can_be_run_twice(tmp_path):
    for name, script in (("gcloud", GCLOUD), ("sleep", "#!/bin/sh\n")):
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
    environment = os.environ | VARIABLES | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    for _ in range(2):
        subprocess.run(INFRA / "dataflow/schedule.sh", env=environment, check=True)
    calls = (tmp_path / "calls").read_text()
    assert re.findall(r"jobs (\w+) http", calls) == ["create", "update"]
    assert calls.count("service-accounts create") == 2
    for name in ("worker", "starter"):
        first = (tmp_path / f"mainevent-{name}/seen").read_text().splitlines()[:3]
        assert all("describe" in call for call in first)


def test_scripts_and_images_pass_their_linters(tool):
    subprocess.run(
        [tool("shellcheck"), INFRA / "dataflow/schedule.sh", ROOT / ".ci/run"], check=True
    )
    subprocess.run([tool("hadolint"), *INFRA.glob("docker/*.Dockerfile")], check=True)
    assert f"_sdk:{version('apache-beam')} " in (INFRA / "docker/cpu.Dockerfile").read_text()
