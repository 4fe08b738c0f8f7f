# Each target sets up .venv first. PYTHON must be from 3.11 to 3.15.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint suite lab bench reports notebooks golden stub constraints

demo: $(VENV)/base.installed
	$(BIN)/balance run duel/treasure --games 100000 --seed 1
	$(BIN)/balance report duel/treasure --games 100000 --seed 1 --out duel-report.html

test: lint suite

lint: $(VENV)/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Bytecode is written first, as an install would, since some machines are set never to write it on import.
suite: $(VENV)/dev.installed
	$(BIN)/python -m compileall -q balance
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal

lab: $(VENV)/notebooks.installed
	$(BIN)/jupyter lab notebooks

bench: $(VENV)/dev.installed
	$(BIN)/python -m compileall -q balance
	$(BIN)/python benchmarks/run.py

reports: $(VENV)/base.installed
	$(BIN)/python reports/build.py

notebooks: $(VENV)/dev.installed
	$(BIN)/python notebooks/refresh.py

golden: $(VENV)/dev.installed
	REWRITE_GOLDEN=1 $(BIN)/pytest -q tests/rulesets -k golden

stub: $(VENV)/dev.installed
	$(BIN)/python tests/stub.py > balance/__init__.pyi

# Versions only: a lock file would also record where this machine gets its packages.
constraints: $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --upgrade --no-header --no-annotate \
		--output-file constraints.txt pyproject.toml

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

# uv is several times quicker, but reads none of pip's settings, such as a private index.
WANTED = --quiet --constraint constraints.txt --editable ".$(if $(filter base,$*),,[$*])"
$(VENV)/%.installed: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	@echo "Installing into $(VENV) ..."
	@($(BIN)/python -m pip install --quiet uv && $(BIN)/uv pip install --compile-bytecode --python $(VENV) $(WANTED)) \
		|| $(BIN)/python -m pip install $(WANTED)
	@echo installed > $@
