# Builds a repair dataset and scores repair.py on it. See ../scoring.md.
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
MISSHAPE ?= misshape
DATA ?= $(HERE)../../fixtures/building/model.ttl
SHAPES ?= $(HERE)../../fixtures/building/shapes.ttl
DRAW ?= -k 1 -k 3 -n 10 --seed 7
OUT ?= dataset

# A pipeline fails if any stage does, and a file gets its name only once it is whole. So after a failed or
# killed step, nothing is left that make would take for finished.
SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
.DELETE_ON_ERROR:
into-target = > $@.part && mv $@.part $@

SPLITS := train test
SHARE.train := --invert --share 1/4
SHARE.test := --share 1/4
BUILTINS := noop delete oracle

UNIVERSES := $(SPLITS:%=$(OUT)/%.jsonl)
SUITES := $(SPLITS:%=$(OUT)/%/suite.json)
BASELINES := $(BUILTINS:%=$(OUT)/scores-%.jsonl)

.PHONY: all
all: $(SUITES) $(BASELINES) $(OUT)/scores-repair.jsonl

$(OUT):
	mkdir -p $@

$(OUT)/universe.jsonl: $(DATA) $(SHAPES) | $(OUT)
	$(MISSHAPE) expand $(DATA:%=--data %) $(SHAPES:%=--shapes %) | $(MISSHAPE) probe $(into-target)

# By id, so that no injection is in both splits.
$(UNIVERSES): $(OUT)/%.jsonl: $(OUT)/universe.jsonl
	$(MISSHAPE) filter $(SHARE.$*) --by id $< $(into-target)

# A suite appears whole or not at all, so its suite.json can stand for it.
$(SUITES): $(OUT)/%/suite.json: $(OUT)/%.jsonl
	$(MISSHAPE) draw $(DRAW) $< | $(MISSHAPE) apply | $(MISSHAPE) verify --force --out $(@D)

$(OUT)/answers.jsonl: $(HERE)repair.py $(OUT)/test/suite.json
	MISSHAPE=$(MISSHAPE) python3 $< $(OUT)/test $(into-target)

$(OUT)/scores-repair.jsonl: $(OUT)/answers.jsonl
	$(MISSHAPE) score $(OUT)/test $< $(into-target)

$(BASELINES): $(OUT)/scores-%.jsonl: $(OUT)/test/suite.json
	$(MISSHAPE) score $(<D) --builtin $* $(into-target)
