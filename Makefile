PYTHON ?= python3
BIN := .venv/bin

.PHONY: verify test lint

verify: .venv/installed
	$(BIN)/asymptotics verify --out results/verify

# Many tests start Python, and would each compile the sources where no bytecode may be written.
test: .venv/installed
	$(BIN)/python -m compileall -q asymptotics analysis simulations
	$(BIN)/pytest -n auto

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
