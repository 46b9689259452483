# A Beam worker and a Flex Template launcher in one, with the model baked in.
# From the repository's root: docker build -f infra/docker/cpu.Dockerfile -t mainevent:cpu .
FROM apache/beam_python3.12_sdk:2.79.0 AS beam
# The launcher must keep up with the service that starts it.
# hadolint ignore=DL3007
FROM gcr.io/dataflow-templates-base/python312-template-launcher-base:latest AS launcher

FROM python:3.12-slim
COPY --from=beam /opt/apache/beam /opt/apache/beam
COPY --from=launcher /opt/google/dataflow/python_template_launcher /opt/google/dataflow/
ENV UV_PROJECT_ENVIRONMENT=/usr/local \
    UV_NO_CACHE=1 \
    ORT_DISABLE_TELEMETRY=1 \
    HF_HOME=/opt/models \
    MAINEVENT_CACHE=/opt/graphs \
    RUN_PYTHON_SDK_IN_DEFAULT_ENVIRONMENT=1 \
    FLEX_TEMPLATE_PYTHON_PY_FILE=/opt/mainevent/infra/dataflow/launch.py

WORKDIR /opt/mainevent
COPY . .
RUN pip install --no-cache-dir uv==0.14.0 \
    && uv sync --frozen --inexact --no-dev --no-editable --extra dataflow --extra s3 --extra web \
    && mainevent extract examples/wire.txt --abstract
ENV HF_HUB_OFFLINE=1

ENTRYPOINT ["/opt/apache/beam/boot"]
