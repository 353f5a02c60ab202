# Needs Python 3.14 and Java 25. Everything else is installed into $(VENV).
PYTHON ?= python3
VENV ?= .venv

.PHONY: demo test lint install

demo: $(VENV)/.installed
	$(VENV)/bin/clickalign demo $(SAMPLE)

test: $(VENV)/.installed-dev
	$(VENV)/bin/python -m pytest $(TESTS)

lint: $(VENV)/.installed-dev
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

install: $(VENV)/.installed

$(VENV)/bin/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "Python 3.14 or later is needed: make PYTHON=python3.14")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --editable '.[dev]'
	@touch $@ $(VENV)/.installed
