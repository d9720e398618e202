PYTHON ?= python3
DATA ?= ../shared
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/base
	$(BIN)/arise $(ARGS)

# In the order of their names, the slow browser tests come first and leave no core idle at the end.
test: .venv/dev
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev .venv/bench
	$(BIN)/python -m benchmarks $(DATA) $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Each file marks an install as done, until pyproject.toml changes.
.venv/base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev .venv/bench: .venv/%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@ .venv/base
