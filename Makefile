# Each target does its own set-up. `make` alone lists them.

PYTHON ?= python3
# The public data sets, for `model`, `bench` and some tests.
export SHELFMATCH_DATA ?= ../shared/data

BIN := .venv/bin

.DEFAULT_GOAL := help
.PHONY: help demo model test chaos lint check-image stack stack-down bench

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-12s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

demo: .venv/has-demo ## Run the whole pipeline on an invented sample, with no server installed
	@$(BIN)/shelfmatch demo

test: lint ## Run the checks and the tests (ARGS go to pytest)
	$(BIN)/pytest $(ARGS)

ROUNDS ?= 5
SEED ?= $(shell date +%s)

chaos: .venv/has-dev ## Run the fault suite at length, with a new seed (ROUNDS, SEED)
	SHELFMATCH_CHAOS_ROUNDS=$(ROUNDS) SHELFMATCH_CHAOS_SEED=$(SEED) $(BIN)/pytest --capture=no tests/faults

lint: .venv/has-dev ## Run only ruff and mypy
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

check-image: .venv/has-dev ## Replay the Dockerfile's steps in a clean folder, without Docker
	$(BIN)/pytest -m image tests/deploy

PUBLIC_SETS := pricerunner abt-buy amazon-google walmart-amazon wdc cameras grocery-il
TRAINING_SETS := $(addprefix $(SHELFMATCH_DATA)/,$(PUBLIC_SETS)) data/trades

model: .venv/has-dev ## Rebuild the bundled model from the public data sets and data/trades
	$(BIN)/shelfmatch train --from-scratch -o matching/model/bundled.npz $(foreach set,$(TRAINING_SETS), \
		--catalog $(set)/catalog.csv --labels $(set)/train.csv)

stack: .venv/has-demo ## Start real Kafka, Redis and Prometheus on loopback, without Docker
	@$(BIN)/python -m deploy.stack up

stack-down: .venv/has-demo ## Stop them; their data stays in .stack/
	@$(BIN)/python -m deploy.stack down

bench: .venv/has-bench ## Measure speed and accuracy beside the peers (ARGS=--help lists the parts)
	@$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: name one with PYTHON=...")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

# One stamp for each extra that is installed.
.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@
