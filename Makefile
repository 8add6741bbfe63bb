PYTHON ?= python3.15
BIN := .venv/bin
SIMLAB := $(BIN)/simlab

.PHONY: report workbench notebooks test lint benchmark results

report: .venv/.installed
	$(SIMLAB) report

notebooks: .venv/.installed-notebooks
	$(BIN)/jupyter lab notebooks/01-first-fight.ipynb --ServerApp.root_dir=.

workbench: .venv/.installed
	$(SIMLAB) workbench

test: .venv/.installed-dev
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: .venv/.installed-dev
	$(BIN)/python benchmarks/speed.py

results: .venv/.installed
	$(SIMLAB) report --out results/capes-vs-cloaks
	$(SIMLAB) best --metagame --out results/metagame
	$(SIMLAB) tune experiments/balance-patch.toml --out results/balance-patch
	$(SIMLAB) report --game carpg --out results/carpg
	$(SIMLAB) report --game powerframe --out results/powerframe
	$(SIMLAB) report --game cape-and-bureau --out results/cape-and-bureau

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.installed-notebooks: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[notebooks]"
	touch $@ .venv/.installed

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ .venv/.installed
