PYTHON ?= python3
BIN := .venv/bin
.PHONY: demo test lint services bench evaluate chaos

demo: .venv/runtime
	@$(BIN)/streamd demo

test: lint
	$(BIN)/pytest

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

services: .venv/runtime
	@$(BIN)/python -m scripts.services

# STREAM=FILE measures on your own posts in the plain form, in place of generated ones.
bench: .venv/bench
	$(BIN)/python -m benchmarks $(STREAM)

# DATA is the folder that docs/evaluation.md describes. OPTIONS="--only crowded" passes flags on.
evaluate: .venv/runtime
	$(if $(DATA),,$(error give the data folder: make evaluate DATA=path/to/data))
	$(BIN)/python -m evaluation "$(DATA)" $(OPTIONS)

chaos: .venv/dev
	$(BIN)/python -m tests.chaos

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "streamd needs Python 3.11 or later: run make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/runtime: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/dev .venv/bench: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$(@F)]'
	@touch $@
