PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP := $(BIN)/python -m pip install --constraint constraints.txt

.PHONY: run test lint

run: .venv/installed
	$(BIN)/aftertaste

test: lint .venv/browser
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 14) or sys.exit("Aftertaste needs Python 3.11 to 3.13. Try: make PYTHON=python3.13")'
	test -d $(BIN) || $(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(PIP) --editable '.[dev]'
	touch $@

# The browser tests use the Chromium on PATH, else Debian's if we may install it, else Playwright's own.
.venv/browser: .venv/installed-dev
	command -v chromium || command -v chromium-browser || command -v google-chrome \
	  || { test "$$(id -u)" = 0 && apt-get update && apt-get install --yes chromium; } \
	  || $(BIN)/playwright install chromium
	touch $@
