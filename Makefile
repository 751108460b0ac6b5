PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock --editable
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: run test test-fast test-js install lint messages lock

run: .venv/.app
	$(BIN)/tenioha serve $(ARGS)

test: install
	$(PYTEST) $(ARGS)

test-fast: install
	$(PYTEST) -m 'not slow and not browser and not encoder' $(ARGS)

test-js: node_modules/.package-lock.json
	npm run lint
	npm test

install: .venv/.tools

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs GNU gettext. The compiled catalogues are committed, so that users do not.
messages: install
	for domain in django djangojs; do $(BIN)/tenioha makemessages -l ja -d $$domain --no-location --no-obsolete --no-wrap -i tests -i benchmarks -i scripts -i node_modules; done
	$(BIN)/tenioha compilemessages --ignore .venv

# Pins what .venv holds. The +cpu suffix is dropped so that each machine takes its own build of torch.
lock: install
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > requirements.lock

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

.venv/.app: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tenioha needs Python 3.11 or later: try make PYTHON=python3.12")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	@echo "Installing Tenioha and its libraries. The first time takes a few minutes."
	$(PIP_INSTALL) .
	@touch $@

.venv/.tools: .venv/.app
	$(PIP_INSTALL) '.[dev,server]'
	@touch $@
