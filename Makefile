PYTHON ?= python3
# Optional parts to install too: make book EXTRAS=compare,encoder
EXTRAS ?= compare
BIN := .venv/bin

ifneq ($(wildcard ../shared/corpora),)
export EMOHELP_DATA ?= $(abspath ../shared/corpora)
endif

.PHONY: book test lint unit notebooks bench models

book: .venv/.with-$(EXTRAS)
	$(BIN)/emohelp book $(ARGS)

test: lint unit notebooks

lint: .venv/.with-test,compare,dask .venv/.with-naplib
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

unit: .venv/.with-test,compare,dask .venv/.with-naplib
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile tests

notebooks: .venv/.with-test,compare,dask
	$(BIN)/pytest -n 2 --dist loadscope --nbval --nbval-current-env \
		--nbval-sanitize-with notebooks/sanitize.cfg notebooks

bench: .venv/.with-bench .venv/.with-naplib
	$(BIN)/python -m tests.benchmarks $(ARGS)

models: .venv/.with-$(EXTRAS)
	$(BIN)/python -m emohelp.models.shipped

.venv:
	$(PYTHON) -m venv .venv

# Only its auditory spectrogram is used, as a peer. Its other dependencies clash with NumPy 2.
.venv/.with-naplib: | .venv
	$(BIN)/pip install --quiet --no-deps naplib==2.6.0
	touch $@

.venv/.with-%: pyproject.toml | .venv
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@

.venv/.with-: pyproject.toml | .venv
	$(BIN)/pip install --quiet --editable .
	touch $@
