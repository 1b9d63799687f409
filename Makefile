PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint benchmarks

demo: $(VENV)/.installed
	$(BIN)/qspec run specs/magic_square.yaml

# Each core has a worker already, so more threads would only contend.
test: $(VENV)/.installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto
	OMP_NUM_THREADS=1 $(BIN)/qspec test specs/ --numprocesses auto

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: $(VENV)/.installed-dev
	$(BIN)/python -m tests.benchmarks

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# Braket pins a cloudpickle that Dask refuses. It needs that only for cloud jobs, so it is installed
# first and the pin is overruled.
$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet "qiskit-braket-provider>=0.27"
	$(BIN)/python -m pip install --quiet --no-warn-conflicts --editable ".[dev]"
	touch $@ $(VENV)/.installed
