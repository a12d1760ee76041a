# A thin front for the CMake presets. docs/building.md and docs/testing.md describe the targets.

CORPUS ?= ../shared/corpus
PEERS ?= $(HOME)/.cache/smelt/peers
CROSS_LEVEL ?= -O2
JOBS ?= $(shell nproc)
CROSS = $(abspath $(PEERS))/cross
GRAMMAR = $(PEERS)/spirv-headers/include/spirv/unified1
WITH_TESTS = -DSMELT_BUILD_TESTS=ON -DSMELT_WERROR=ON -DSMELT_PEERS=$(abspath $(PEERS))
SCALING = PYTHONPATH=tests python3 -m scaling.run
BENCH_LIBCLC = PYTHONPATH=tests python3 tests/bench/libclc.py --peers $(PEERS)
FUZZ = PYTHONPATH=tests SMELT_BUILD=build/sanitize python3 -m fuzz.run
BENCH_BATCH = PYTHONPATH=tests python3 tests/bench/batch.py $(CORPUS)/real
export PYTHONDONTWRITEBYTECODE = 1

.PHONY: all demo test-build test sanitize fuzz expectations peers conformance bench bench-libclc scaling grammar format lint clean
.PHONY: races bench-batch deb package-test footprint abi-record cross
.PHONY: strain coverage
.PHONY: fuzz-build fuzz-short fuzz-explain

all:
	cmake --preset release
	cmake --build --preset release

demo:
	tools/install-packages build demo
	$(MAKE) all
	examples/demo.sh build/release/smelt build/demo

test-build:
	tools/install-packages build test
	cmake --preset release $(WITH_TESTS)
	cmake --build --preset release

test: test-build
	ctest --test-dir build/release -j $(JOBS) --output-on-failure

sanitize:
	tools/install-packages build test
	cmake --preset sanitize
	cmake --build --preset sanitize
	ctest --test-dir build/sanitize -j $(JOBS) --output-on-failure

races:
	tools/install-packages build test
	cmake --preset races
	cmake --build --preset races
	SMELT_BUILD=build/races CORPUS=$(CORPUS) PYTHONPATH=tests python3 -m unittest cli.races cli.batch_test

coverage:
	tools/install-packages build test coverage
	cmake --preset coverage
	cmake --build --preset coverage
	tools/coverage build/coverage $(JOBS)

fuzz-build:
	tools/install-packages build test
	cmake --preset sanitize
	cmake --build --preset fuzz

fuzz: fuzz-build
	$(FUZZ) --seconds $(or $(SECONDS),60) --corpus $(CORPUS) $(ARGS)

fuzz-short: fuzz-build
	$(FUZZ) --short $(ARGS)

fuzz-explain: fuzz-build
	$(FUZZ) --explain $(FINDING)

deb:
	tools/install-packages build deb
	$(MAKE) all
	cd build/release && cpack

package-test:
	tools/install-packages build demo deb package
	$(MAKE) all
	PYTHONPATH=tests python3 -m unittest $(or $(ARGS),package.routes package.shaders package.manual)

cross:
	tools/install-packages build demo cross
	tools/install-cross $(CROSS)
	$(MAKE) all
	for system in windows macos; do \
	    PATH="$(CROSS)/bin:$$PATH" cmake --preset $$system -DCMAKE_FIND_ROOT_PATH=$(CROSS)/$$system \
	        -DCMAKE_C_FLAGS_RELEASE="$(CROSS_LEVEL) -DNDEBUG" && \
	    cmake --build --preset $$system || exit; \
	done
	PYTHONPATH=tests python3 -m unittest $(or $(ARGS),cross.binaries cross.windows)

footprint:
	tools/install-packages build
	tools/footprint

abi-record: test-build
	tools/abi.py --update build/release/libsmelt.so

expectations: all
	python3 tests/harness/file_tests.py --update build/release/smelt tests

peers:
	tools/install-packages build test peers
	tools/install-peers $(PEERS)

conformance: peers
	$(MAKE) test-build
	python3 tests/conformance/run.py --corpus $(CORPUS) --peers $(PEERS) --build build/release $(ARGS)

bench: peers
	$(MAKE) test-build
	build/release/tests/bench/smelt-bench $(CORPUS) $(or $(ARGS),--chart docs/speed.svg); status=$$?; \
	$(if $(ARGS),,$(BENCH_LIBCLC) || status=1; $(BENCH_BATCH) || status=1; $(SCALING) &&) exit $$status

bench-libclc: peers
	$(MAKE) test-build
	$(BENCH_LIBCLC)

bench-batch: all
	$(BENCH_BATCH) $(ARGS)

scaling: test-build
	$(SCALING) $(ARGS)

strain: test-build
	PYTHONPATH=tests python3 -m scaling.strain $(ARGS)

grammar: peers
	tools/grammar/generate.py $(GRAMMAR)

format:
	tools/lint --fix

lint: peers
	$(MAKE) test-build
	tools/grammar/generate.py --check $(GRAMMAR)
	tools/lint

clean:
	rm -rf build
