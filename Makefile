# Every target makes .venv first. docs/developing.md lists the plain command behind each one.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
LOWEST := $(BIN)/uv pip install --quiet --python .venv-lowest
SEED_OPTION := $(if $(SEED),--seed $(SEED))

.PHONY: book test lab rescue-lab pdf lint test-browser test-lowest chapters variations study bench assignments private quizzes slides grade mark requirements

book: $(READY)
	$(BIN)/python scripts/build_book.py

test: $(READY)
	$(BIN)/python -m pytest -n 2 --dist loadscope --nbval book tests svmelm

lab: $(READY) rescue-lab
	$(BIN)/python -m svmelm notebooks lab
	$(BIN)/python -m jupyterlab lab

# A reader's edits must not stay in _build, which gets deleted. Nothing is overwritten.
rescue-lab:
	@if [ -d _build/lab ]; then \
		if [ -e lab ]; then to=$$(mktemp -d lab/earlier-XXXXXX)/lab; else to=lab; fi && \
		mv _build/lab "$$to" && echo "Moved your notebooks from _build/lab to $$to"; \
	fi

pdf: $(READY)
	$(BIN)/python scripts/build_pdf.py

lint: $(READY) node_modules/.bin/tsc
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	node_modules/.bin/eslint .
	node_modules/.bin/tsc

# SITE=pdf prints the PDF from the same build.
test-browser: $(or $(SITE),book) slides
	$(BIN)/python -m pytest -n 2 --dist worksteal -m browser tests

# The package's own tests, on the oldest versions that pyproject.toml allows. Those have
# wheels for Python 3.11, and draw deprecation warnings from one another.
test-lowest: $(READY)
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python 3.11 .venv-lowest
	$(LOWEST) --resolution lowest-direct -r pyproject.toml
	$(LOWEST) -e . distributed hypothesis ipykernel mpmath nbclient pybtex pytest pytest-xdist pyyaml
	.venv-lowest/bin/python -m pytest -n 2 --dist loadscope -W ignore::DeprecationWarning \
		svmelm tests/test_*.py $(wildcard $(patsubst svmelm/%/__init__.py,tests/%,$(wildcard svmelm/*/__init__.py)))

chapters: $(READY)
	$(BIN)/python scripts/run_chapters.py

variations: $(READY)
	$(BIN)/python scripts/run_chapters.py --vary

study: $(READY)
	$(BIN)/python scripts/certify_ranks.py
	$(BIN)/python -m svmelm.study
	$(BIN)/python -m svmelm.study --timings

bench: .venv-bench/.installed
	.venv-bench/bin/python -m benchmarks

quizzes: $(READY)
	$(BIN)/python -m quizzes $(SEED_OPTION)

slides: $(READY) node_modules/.bin/tsc
	$(BIN)/python -m slides

assignments: $(READY)
	$(BIN)/python -m assignments release $(SEED_OPTION)

private: $(READY)
	$(BIN)/python -m assignments private

grade mark: $(READY)
	$(if $(SUBMISSIONS),,$(error Name the zip or folder: make $@ SUBMISSIONS=PATH))
	$(BIN)/python -m assignments $@ "$(SUBMISSIONS)" $(SEED_OPTION) $(OPTIONS)

requirements: $(READY)
	$(BIN)/python -m pip install --quiet uv
	echo "-e .[book,teach,dev]" | $(BIN)/uv pip compile - --quiet --universal --no-annotate \
		--python-version 3.11 --custom-compile-command "make requirements" -o requirements.txt

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

node_modules/.bin/tsc: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	touch $@

# The peers bring dependencies of their own, so they stay out of the book's environment.
.venv-bench/.installed: pyproject.toml
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet -e ".[bench]"
	touch $@
