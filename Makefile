# Needs only Python 3.11 or later. uv is installed into .tools/ unless it is on the PATH.
UV := $(or $(shell command -v uv),.tools/bin/uv)
DEV := $(UV) run --locked --extra dataflow --extra plot --extra s3 --extra train --extra web --group peers

FLINK_JARS := .tools/flink/pyflink .tools/flink/job-server
ARGS := examples -o out --overwrite

.PHONY: demo flink test test-tools lint wheel-check

demo: | $(UV)
	$(UV) run --locked --no-dev mainevent run $(ARGS)

flink: $(FLINK_JARS)
	$(UV) run --locked --no-dev python infra/flink/local_cluster.py $(ARGS)

test: | $(UV)
	OMP_NUM_THREADS=1 $(DEV) pytest --numprocesses 2 --dist loadfile

# Without these, the tests of Flink, S3 and the shell scripts skip.
test-tools: $(FLINK_JARS) .tools/conda

lint: | $(UV)
	$(DEV) ruff check
	$(DEV) ruff format --check
	$(DEV) pyright
	$(DEV) lint-imports

# Installs the wheel outside the checkout, without the extras, and runs the job from there.
wheel-check: | $(UV)
	rm -rf build dist
	$(UV) build --quiet --wheel
	place=$$(mktemp -d) && trap 'rm -rf "$$place"' EXIT && \
	$(UV) venv --quiet "$$place/venv" && \
	$(UV) pip install --quiet --python "$$place/venv" dist/*.whl && \
	cd "$$place" && venv/bin/mainevent run "$(CURDIR)/examples" -o out --workers 2

.tools/flink/pyflink: | $(UV)
	$(UV) pip install --quiet --python python3 --no-deps --target .tools/flink apache-flink-libraries==1.20.3

.tools/flink/job-server: infra/flink/pom.xml
	rm -rf $@ $@.partial
	mvn --quiet --batch-mode --file $< dependency:copy-dependencies -DoutputDirectory="$(CURDIR)/$@.partial"
	mv $@.partial $@

.tools/conda:
	micromamba create --yes --quiet --prefix "$(CURDIR)/$@" --channel conda-forge seaweedfs shellcheck

.tools/bin/uv:
	python3 -m venv .tools
	.tools/bin/pip install --quiet uv
