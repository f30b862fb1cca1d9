# Needs Python 3.11 or later and make. Everything else is installed into .venv.
PYTHON ?= python3
BIN := .venv/bin
# Node comes with the development tools, so none need be installed.
NODE_PATH_FIRST := PATH="$(CURDIR)/$(BIN):$$PATH"

.PHONY: run test kernels lint browser lock platforms

run: .venv/.run
	$(BIN)/roundwise $(ARGS)

test: .venv/.dev
	$(MAKE) --jobs 3 lint browser kernels
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

kernels: .venv/.dev
	$(BIN)/python -m roundwise.app.warm

lint: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/pyright
	$(NODE_PATH_FIRST) npx biome ci --error-on-warnings
	$(NODE_PATH_FIRST) npx tsc

# An installed Chromium or Chrome, else the system's package, else Playwright's own build.
browser: .venv/.dev
	@test -n "$$CHROMIUM" || command -v chromium-headless-shell || command -v chromium \
		|| command -v google-chrome || { test "$$(id -u)" = 0 && apt-get update -qq \
			&& apt-get install -y -qq chromium-headless-shell; } \
		|| $(BIN)/playwright install chromium

lock: | $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 --all-extras \
		--no-annotate --custom-compile-command "make lock" --output-file requirements.txt --quiet
	$(MAKE) platforms

# The README's platforms, each with its Pythons. On each, the lock must install with no compiler.
PYTHONS := 3.11 3.12 3.13 3.14 3.15
SYSTEMS := x86_64-manylinux_2_28 aarch64-manylinux_2_28 aarch64-apple-darwin x86_64-pc-windows-msvc
PLATFORMS := $(foreach system,$(SYSTEMS),$(PYTHONS:%=$(system)/%)) \
	$(addprefix x86_64-apple-darwin/,3.11 3.12 3.13)

platforms: $(PLATFORMS:%=wheels/%)

wheels/%: | $(BIN)/uv
	@echo "Wheels for $(*D), Python $(*F)"
	@$(BIN)/uv pip compile pyproject.toml --all-extras --constraint requirements.txt --quiet \
		--only-binary :all: --python-platform $(*D) --python-version $(*F) >/dev/null

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt uv

INSTALL := $(BIN)/uv pip install --python $(BIN)/python --compile-bytecode --constraint requirements.txt

.venv/.run: pyproject.toml requirements.txt | $(BIN)/uv
	$(INSTALL) --editable .
	touch $@

.venv/.dev: pyproject.toml requirements.txt | $(BIN)/uv
	$(INSTALL) --editable ".[dev,dask,river]"
	touch $@ .venv/.run

node_modules/.package-lock.json: package-lock.json | .venv/.dev
	$(NODE_PATH_FIRST) npm ci --no-audit --no-fund
