PYTHON ?= python3
TASKS ?= artifacts/curriculum
BIN := .venv/bin
COMPOSE := docker compose -f docker/docker-compose.yml

.PHONY: validate generate test test-lowest test-example lint eval report bench up down

validate: generate
	$(BIN)/pytest -q -n auto --curriculum --curriculum-dir "$(TASKS)"

generate: .venv/.installed
	$(BIN)/curator generate --out "$(TASKS)" $(GENERATE)

test: .venv/.installed-dev
	$(BIN)/pytest -q -n auto $(ARGS)

# On the oldest version of each dependency that pyproject.toml allows, with fewer random trials.
test-lowest: .venv/.installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct --editable ".[test]"
	CURATOR_FAULT_TRIALS=4 CURATOR_POOL_EXAMPLES=2 .venv/lowest/bin/pytest -q -n auto -m "not docker" $(ARGS)

test-example: .venv/.installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/example
	$(BIN)/uv pip install --quiet --python .venv/example --editable . agentdojo==0.1.35
	.venv/example/bin/pytest -q examples

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

eval: .venv/.installed-dev
	$(BIN)/curator eval $(if $(BACKEND),--backend "$(BACKEND)") $(ARGS)

report: .venv/.installed
	$(BIN)/curator report $(ARGS)

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

up:
	$(COMPOSE) up --detach --wait

down:
	$(COMPOSE) down --volumes

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch .venv/.installed $@
