PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP := $(BIN)/python -m pip install --constraint constraints.txt

.PHONY: run test pytest lint chromium

run: .venv/installed
	$(BIN)/aftertaste

# The tests compile the few library modules that they import, once. The browser tests are long, so they must not come last.
unexport PYTHONDONTWRITEBYTECODE
test:
	$(MAKE) --jobs 2 chromium lint pytest PIP_OPTIONS=--no-compile

pytest: .venv/browser
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 14) or sys.exit("Aftertaste needs Python 3.11 to 3.13. Try: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(PIP) --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(PIP) $(PIP_OPTIONS) --editable '.[dev]'
	touch .venv/installed $@

# The browser tests use Debian's headless Chromium if we may install it, else one on PATH, else Playwright's own.
chromium:
	command -v chromium-headless-shell \
	  || { test "$$(id -u)" = 0 && apt-get update && apt-get install --yes chromium-headless-shell; } || true

.venv/browser: .venv/installed-dev | chromium
	command -v chromium-headless-shell || command -v chromium || command -v chromium-browser || command -v google-chrome \
	  || $(BIN)/playwright install chromium
	touch $@
