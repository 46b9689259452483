# Needs only Python 3.11 or later. uv is installed into .tools/ unless it is on the PATH.
UV := $(or $(shell command -v uv),.tools/bin/uv)
DEV := $(UV) run --locked --extra plot --extra train --group peers

.PHONY: demo test lint wheel-check

demo: | $(UV)
	$(UV) run --locked --no-dev mainevent run examples -o out --overwrite

test: | $(UV)
	$(DEV) pytest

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

.tools/bin/uv:
	python3 -m venv .tools
	.tools/bin/pip install --quiet uv
