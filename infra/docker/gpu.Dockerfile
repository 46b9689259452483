# The CPU image with NVIDIA's libraries. The host brings the driver, which must support CUDA 13.
# From the repository's root: docker build -f infra/docker/gpu.Dockerfile -t mainevent:gpu .
FROM mainevent:cpu
RUN uv sync --frozen --inexact --no-dev --no-editable --extra cuda
# Where Dataflow and GKE mount the driver.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
