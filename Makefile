CARGO ?= cargo
CARGO_TARGET_DIR ?= target
# The folder of real graphs that `make corpus` fills. Checkouts that lie side by side may share one.
CORPUS ?= $(firstword $(wildcard ../shared/corpus) corpus)
PREFIX ?= /usr/local
# The benchmarks to run. Empty means all but the largest; `make bench BENCH=--list` names them.
BENCH ?=
# The worlds that `make reach`, `make baselines`, `make mutants` and `make profiles` measure. Empty means all.
WORLDS ?=
# What `make fuzz` runs, and for how many seconds each.
FUZZ ?= $(basename $(notdir $(wildcard fuzz/targets/*.rs)))
FUZZ_SECONDS ?= 300
export CORPUS

SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c

BIN := $(abspath $(CARGO_TARGET_DIR))/release
DEMO := $(CARGO_TARGET_DIR)/demo
ROOT := $(DESTDIR)$(PREFIX)
TEST := $(CARGO) test --release --locked
# Unit tests need a second build of the crate. It shares the dependencies, and is optimised only as far as pays: not at
# all for the fixtures, and a little for the corpus.
UNIT_OPT_LEVEL ?= 0
UNIT = $(TEST) --lib --config profile.release.package.misshape.opt-level=$(UNIT_OPT_LEVEL)
features = $(CARGO) tree --locked --prefix none --no-dedupe --format '{p} {f}' --edges $(1) | sort -u
VENV := $(abspath $(CARGO_TARGET_DIR))/venv
NODE := tests/page/node_modules
MEASURE = --binary '$(BIN)/misshape' --corpus '$(CORPUS)'
named = $(shell find $(1) -name node_modules -prune -o -type f -name '$(2)' -print)
PYTHON_FILES = scripts/world $(call named,benches docs python scripts tests,*.py)

.PHONY: build demo test test-corpus test-audits test-tools test-page test-harness test-hosts test-install lint bench reach baselines mutants profiles
.PHONY: wheel fuzz man golden install corpus has-corpus

build:
	$(CARGO) build --release --locked

demo: export PATH := $(BIN):$(PATH)
demo: build
	rm -rf $(DEMO)-tests
	misshape examples -s fixtures/building/shapes.ttl --out $(DEMO)-tests
	misshape test -s fixtures/building/shapes.ttl $(DEMO)-tests
	misshape generate -d fixtures/building/model.ttl -s fixtures/building/shapes.ttl --fair -k 1 -k 3 --force --out $(DEMO)
	misshape show $(DEMO) --case k03/case-000
	for tool in drop mend; do misshape score $(DEMO) --builtin $$tool; done | misshape stats --by model
	@echo "Tests for the shapes are in $(DEMO)-tests/, and a verified suite of 20 broken graphs is in $(DEMO)/"

# The binary is the optimised one, since some tests hold refusals to the cost that the manual promises.
test:
	$(TEST) --test cli
	$(TEST) --doc
	$(UNIT)

corpus:
	python3 -B scripts/corpus.py '$(CORPUS)'
	$(MAKE) '$(CORPUS)/expected'

# What pyshifty finds on each world. It comes last, so a corpus that has it is whole.
$(CORPUS)/expected:
	mkdir -p '$@.part'
	for world in $$(scripts/world); do scripts/peer failures $$world > '$@.part'/$$world.tsv; done
	mv '$@.part' '$@'

has-corpus:
	@test -d '$(CORPUS)/expected' || { echo 'no corpus at $(CORPUS); run `make corpus`, or set CORPUS' >&2; exit 2; }

# The outside validators install themselves on first use, which two tests must not do at once.
test-audits:
	scripts/python -c ''
	$(TEST) --test corpus fixtures::

test-corpus: UNIT_OPT_LEVEL = 1
test-corpus: has-corpus
	scripts/python -c ''
	$(UNIT) tests::corpus -- --ignored
	$(TEST) --test corpus -- --skip fixtures::

test-tools:
	$(TEST) --test tools

$(NODE): tests/page/package-lock.json
	npm ci --prefix tests/page --no-audit --no-fund
	touch $@

$(VENV): tests/requirements.txt
	python3 -m venv $@
	$@/bin/pip install -q --no-compile -r $<
	touch $@

test-page: build $(NODE)
	MISSHAPE='$(BIN)/misshape' CHROMIUM=$$(type -P chromium) node --test tests/page/page.test.js

test-harness: export PATH := $(BIN):$(PATH)
test-harness: build $(VENV)
	HF_HUB_OFFLINE=1 PYTHONPATH=python $(VENV)/bin/python -B -m unittest discover -s tests/harness

test-hosts: build
	tests/hosts/run.sh '$(BIN)/misshape' fixtures/building/model.ttl fixtures/building/shapes.ttl

wheel: $(VENV)
	$(VENV)/bin/maturin build --release --out $(CARGO_TARGET_DIR)/wheels

test-install: $(VENV)
	PATH=$$PATH:$(VENV)/bin tests/install.sh

lint: $(NODE) $(VENV)
	$(CARGO) fmt --check
	$(CARGO) check --locked
	@# A line here is a dependency that the tests build a second time, with other features.
	! comm -23 <($(call features,normal)) <($(call features,normal --edges dev)) | grep .
	$(CARGO) clippy --locked --all-targets --test '*' -- -D warnings
	RUSTDOCFLAGS='-D warnings' $(CARGO) doc --locked --no-deps --lib
	mandoc -T lint -W warning man/*.[15]
	shellcheck .ci/run scripts/{audit,peer,python} $(call named,docs fixtures fuzz tests,*.sh)
	$(NODE)/.bin/biome ci --error-on-warnings
	$(NODE)/.bin/tsc --project src/view/html
	$(VENV)/bin/ruff check --no-cache $(PYTHON_FILES)
	$(VENV)/bin/ruff format --no-cache --check $(PYTHON_FILES)
	MYPYPATH=python $(VENV)/bin/mypy --strict --cache-dir $(CARGO_TARGET_DIR)/mypy $(call named,benches docs python,*.py)
	$(VENV)/bin/mypy --strict --cache-dir $(CARGO_TARGET_DIR)/mypy --ignore-missing-imports scripts/world scripts/*.py

bench: build
	python3 -B benches/run.py $(MEASURE) $(BENCH)

reach baselines mutants profiles: has-corpus build
	python3 -B benches/$@.py $(MEASURE) $(WORLDS)

# The crate has no unsafe code, so it needs no sanitizer, and so no nightly compiler.
fuzz:
	fuzz/seed.sh
	cp Cargo.lock fuzz/
	for target in $(FUZZ); do \
	  $(CARGO) fuzz run --sanitizer none --codegen-units 16 $$target -- -max_total_time=$(FUZZ_SECONDS) -timeout=20; \
	done

man:
	WRITE_MAN=1 $(UNIT) pages_are_current

golden:
	UPDATE_GOLDEN=1 $(TEST) --test cli golden

install: build
	install -d '$(ROOT)'/{bin,share/{man/man{1,5},bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}}
	install -m 755 '$(BIN)/misshape' '$(ROOT)/bin'
	install -m 644 man/*.1 '$(ROOT)/share/man/man1'
	install -m 644 man/*.5 '$(ROOT)/share/man/man5'
	'$(BIN)/misshape' completions bash > '$(ROOT)/share/bash-completion/completions/misshape'
	'$(BIN)/misshape' completions zsh > '$(ROOT)/share/zsh/site-functions/_misshape'
	'$(BIN)/misshape' completions fish > '$(ROOT)/share/fish/vendor_completions.d/misshape.fish'
