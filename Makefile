PYTHON ?= python3
# Optional parts to install too: make book EXTRAS=compare,encoder
EXTRAS ?= compare
# How many tests run at once.
JOBS ?= $(or $(EMOHELP_JOBS),2)
BIN := .venv/bin
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n $(JOBS) --dist loadfile --no-loadscope-reorder
NBVAL := --nbval --nbval-current-env --nbval-sanitize-with notebooks/sanitize.cfg notebooks
UNIT := --doctest-modules tests emohelp
comma := ,
BOOK := .venv/.with-book$(if $(EXTRAS),$(comma)$(EXTRAS))
TESTS := .venv/.with-book,test,compare,dask .venv/.with-naplib

ifneq ($(wildcard ../shared/corpora),)
export EMOHELP_DATA ?= $(abspath ../shared/corpora)
endif

.PHONY: book lab test lint unit notebooks bench models
.PRECIOUS: .venv/.with-%

book: $(BOOK)
	$(BIN)/emohelp book $(ARGS)

lab: $(BOOK) .venv/.with-lab
	$(BIN)/jupyter lab --notebook-dir=. $(ARGS) notebooks/00-findings.ipynb

# One run for both, so that no core waits for the other's last test.
test: lint
	$(PYTEST) $(NBVAL) $(UNIT) $(ARGS)

lint: $(TESTS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

unit: $(TESTS)
	$(PYTEST) $(UNIT) $(ARGS)

notebooks: $(TESTS)
	$(PYTEST) $(NBVAL) $(ARGS)

bench: .venv/.with-book,bench .venv/.with-naplib
	$(BIN)/python -m tests.benchmarks $(ARGS)
	$(BIN)/python -m tests.benchmarks.pitch

models: .venv/.with-encoder
	$(BIN)/python -m emohelp.models.shipped $(ARGS)

.venv:
	$(PYTHON) -m venv .venv

# Only its auditory spectrogram is used, as a peer. Its other dependencies clash with NumPy 2.
.venv/.with-naplib: | .venv
	$(BIN)/pip install --quiet --no-deps naplib==2.6.0
	touch $@

.venv/.with-%: pyproject.toml | .venv
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
