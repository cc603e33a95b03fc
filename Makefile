# Each target sets up all that it needs in .venv. PYTHON must be 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: run demo test test-slow test-newest lint puzzles

run: .venv/has-bot
	$(BIN)/fantan

demo: .venv/has-demo
	$(BIN)/fantan demo

# Many tests start the bot, which would compile its source each time if Python were told to keep no bytecode.
test test-slow test-newest: export PYTHONDONTWRITEBYTECODE :=

test: .venv/has-test
	$(BIN)/python -m pytest --quiet --numprocesses 2 -m "not slow"

test-slow: .venv/has-test
	$(BIN)/python -m pytest --quiet --numprocesses 2 -m slow

test-newest: .venv/has-test
	$(BIN)/python -m pytest --quiet tests/wire/newest_versions.py

lint: .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python -m tests.import_circles

puzzles: .venv/has-bot
	$(BIN)/python -m bot.coaching.puzzles.search

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Fan-Tan needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/has-bot: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing. The first time takes a minute or two."
	$(INSTALL) .
	@touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing. The first time takes a minute or two."
	$(INSTALL) ".[$*]"
	@touch $@
