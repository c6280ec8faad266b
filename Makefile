PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
OUT ?= out

# A copy of the archive beside the checkout saves the download.
FORECAST_MIRROR ?= $(abspath $(wildcard ../shared/data))
export FORECAST_MIRROR

.PHONY: run test lint wheel parameters publish benchmark

run: $(VENV)/installed
	@echo "Fetching the archive..."; if $(BIN)/forecast data fetch 2>/dev/null; then data=; else data=--simulated; \
		echo "The archive could not be had, so the backtest uses SIMULATED data; '$(BIN)/forecast data fetch' says why."; \
	fi; \
	mkdir -p $(OUT) && echo "Backtesting the midterms, and forecasting 2028..." && \
	$(BIN)/forecast backtest --cycles midterms $$data --out $(OUT)/backtest --overwrite >$(OUT)/backtest.txt 2>$(OUT)/notes.txt && \
	head -n 2 $(OUT)/notes.txt && \
	$(BIN)/forecast run --cycle 2028 --out $(OUT)/forecast --overwrite >$(OUT)/forecast.txt 2>>$(OUT)/notes.txt || \
	{ cat $(OUT)/notes.txt; exit 1; }
	@printf '\nThe 2028 forecast, from the fundamentals alone. '; sed -n '/^Seats/,/^$$/p' $(OUT)/forecast.txt
	@printf 'Calibration report: %s\nForecast report:    %s\n' $(OUT)/backtest/report.html $(OUT)/forecast/report.html

# Each worker has a core, so threads of its own would only get in the way. tests/conftest.py groups the tests.
test: $(VENV)/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Builds the wheel, and runs the main job from it in a fresh environment outside the checkout.
wheel: $(VENV)/installed-dev
	rm -rf build dist && $(BIN)/python -m build --outdir dist . >/dev/null
	set -e; place=$$(mktemp -d); trap 'rm -rf "$$place"' EXIT; \
	$(PYTHON) -m venv "$$place/env"; "$$place/env/bin/pip" install --quiet dist/*.whl; \
	cp docs/examples/polls.csv "$$place"; cd "$$place"; \
	env/bin/forecast run polls.csv --cycle 2028 --as-of 2028-10-31 --out own >/dev/null; \
	env/bin/forecast backtest --cycles midterms $(if $(FORECAST_MIRROR),,--simulated) --out backtest >/dev/null

parameters: $(VENV)/installed
	$(BIN)/python -m scripts.ship

publish: $(VENV)/installed-dev
	$(BIN)/python -m scripts.publish reports/published

benchmark: $(VENV)/installed
	$(BIN)/pip install --quiet --editable '.[benchmark]'
	$(BIN)/python -m benchmarks.speed

$(VENV)/installed: setup.cfg
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: set PYTHON.")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
