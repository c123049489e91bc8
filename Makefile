PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# Without stored bytecode, each worker would compile the product, the tests and the plugins anew.
PYTEST := PYTHONDONTWRITEBYTECODE= OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --dist worksteal

.PHONY: run demo test test-slow test-all lint schemas manual constraints

run: .venv/core.stamp
	@$(BIN)/six6 run

demo: .venv/core.stamp
	@$(BIN)/python examples/demo.py .six6/demo-history
	@LLM_API_BASE= LLM_API_KEY= LLM_MODEL= $(BIN)/six6 replay .six6/demo-history --step 6h --base-dir .six6/demo

test: .venv/model.stamp
	$(PYTEST) -m "not slow"

# tests/README.md says which kinds of test are slow.
test-slow: .venv/model.stamp
	$(PYTEST) -m slow

test-all: .venv/model.stamp
	$(PYTEST)

lint: .venv/lint.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/zizmor --offline --quiet .github/workflows action.yml

schemas: .venv/core.stamp
	$(BIN)/python -m six6_bot.setup.schemas protocol

# The tables of rules, actions, commands, settings and permissions in docs/.
manual: .venv/core.stamp
	$(BIN)/python docs/generate.py

# Pins every dependency anew, for all platforms and Pythons. Needs uv.
constraints:
	uv pip compile --quiet --upgrade --universal --python-version 3.11 --all-extras --no-header --no-annotate \
		pyproject.toml --output-file constraints.txt

.venv/core.stamp: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "six6-bot needs Python 3.11 or newer. Try: make PYTHON=python3.12")'
	@echo "Installing into .venv" >&2
	@$(PYTHON) -m venv .venv
	@$(PIP) --editable .
	@touch $@

# The tests of the extra `meaning` reach only loopback, so its model is downloaded beforehand.
.venv/model.stamp: .venv/test.stamp
	@$(BIN)/hf download --quiet Xenova/all-MiniLM-L6-v2 tokenizer.json onnx/model_quantized.onnx >/dev/null \
		&& touch $@ || echo "The model could not be downloaded, so the tests that need it are skipped." >&2

.venv/%.stamp: .venv/core.stamp
	@$(PIP) --editable '.[$*]'
	@touch $@
