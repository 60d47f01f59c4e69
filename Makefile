PYTHON ?= python3
# Extra Snakemake arguments, as in: make ARGS="--configfile config/public.yaml"
ARGS ?=
REPORT ?= results/report.html

export PATH := $(CURDIR)/.venv/bin:$(PATH)
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: all public report rule-graph test lint wheel-test bench-setup

all: $(INSTALLED)
	$(BIN)/snakemake --cores all $(ARGS)

public: $(INSTALLED)
	$(BIN)/snakemake --cores all --configfile config/public.yaml $(ARGS)

report: all
	$(BIN)/snakemake --report $(REPORT) $(ARGS)

# The README's picture. It needs Graphviz, and leaves out the rule `all` (node 0) and edges that others imply.
rule-graph: $(INSTALLED)
	$(BIN)/snakemake --rulegraph | grep -v -e '^.0\[' -e '-> 0$$' | sed 's/color = "[^"]*", //' \
		| tred | dot -Tsvg -Grankdir=LR -Gnodesep=0.08 -Granksep=0.7 -Nheight=0.25 -Npenwidth=1 -Epenwidth=0.7 >docs/rule-graph.svg

test: lint
	$(BIN)/mypy
	$(BIN)/pytest -n 2 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

wheel-test: $(INSTALLED)
	scripts/check_wheel.sh

bench-setup: $(INSTALLED)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[bench]'

# pip compiles the dependencies' bytecode, which halves the start-up of every job.
$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q src
	touch $@
