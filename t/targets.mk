# The targets that test, measure and show the programs. The Makefile includes this.

BATS ?= bats
HOST_CC ?= $(if $(shell command -v musl-gcc),musl-gcc,cc)
SOURCES = $(wildcard bin/*.c bin/*/*.c bin/*/*/*.c common/*.c)
TEST_SOURCES = $(wildcard t/*/*.c)
HEADERS = $(wildcard bin/*.h bin/*/*.h bin/*/*/*.h common/*.h t/*/*.h)
SCRIPTS = .ci/run t/demo t/helpers.bash t/bench/run t/bench/inputs.bash t/fuzz/run \
	t/guest/boot t/guest/fetch-kernel t/guest/bench $(wildcard t/*/*.sh)

# Generators and the like run on this machine, whatever the programs are built for.
TOOLS = $(addprefix build/tools/,ft-records st-records perf-data trace-dat perfetto dribble measure workload writes)
build/tools/%: t/gen/%.c $(wildcard t/gen/*.h)
	@mkdir -p $(@D)
	$(call short,CC  ,$<)$(HOST_CC) $(LANGUAGE) $(WARNINGS) -O2 $(if $(filter %/workload,$@),-static) -o $@ $<

SCANS = $(BUILD)/unit/scan-native $(BUILD)/unit/scan-words
$(SCANS): t/unit/scan.c $(wildcard common/*.h) $(OBJ)/flags
	@mkdir -p $(@D)
	$(call short,CC  ,$<)$(COMPILE) $(if $(filter %-words,$@),-DSCAN_WORDS) $(STATIC) $(LDFLAGS) -o $@ $<
$(BUILD)/unit/beats: $(OBJ)/bin/cycle/rhythm.o
$(BUILD)/unit/pages: $(RECORD)
$(BUILD)/unit/events $(BUILD)/unit/rows: $(TRACE)
LINKED_UNITS = $(addprefix $(BUILD)/unit/,beats events pages rows two-inputs)
$(LINKED_UNITS): $(BUILD)/unit/%: $(OBJ)/t/unit/%.o $(COMMON)
	@mkdir -p $(@D)
	$(call short,LINK,$@)$(LINK) -o $@ $^
UNITS = $(SCANS) $(LINKED_UNITS)
-include $(wildcard $(OBJ)/t/unit/*.d)

# With EMULATOR set, the tests find scripts of the programs' names that run them under it.
$(BUILD)/emulated/%: all box $(UNITS)
	@mkdir -p $(@D)
	@printf '#!/bin/sh\nexec %s "%s" "$$@"\n' '$(EMULATOR)' \
		'$(abspath $(or $(filter %/$*,$(UNITS)),$(BIN)/$*))' >$@
	@chmod +x $@
EMULATED = $(if $(EMULATOR),$(addprefix $(BUILD)/emulated/,$(PROGRAMS) tracefilters $(notdir $(UNITS))))

# An emulator or an instrumented build needs more address space than the tests of limits allow.
UNDER_TEST = PROGRAM_PATH="$(if $(EMULATOR),$(abspath $(BUILD)/emulated),$(abspath $(BIN)):$(abspath $(BUILD)/unit))" \
	UNLIMITED=$(if $(EMULATOR)$(filter -fsanitize% -fcoverage%,$(CFLAGS)),yes)

testable: all box $(TOOLS) $(UNITS) $(EMULATED)

# Every program's own manual and conventions, which show that a build as a whole works.
BRIEF_SUITE = t/box.bats t/conventions.bats t/manual.bats t/promises.bats
SUITE = t

# The long comparisons with slow computations are left out under an emulator.
test: testable
	@$(UNDER_TEST) $(BATS) $(if $(EMULATOR),--filter-tags '!slow') $(SUITE)

test-tools test-large test-guest: test-%: testable
	@$(UNDER_TEST) $(BATS) t/$*

# The brief suite, with every program a link to the box.
test-box: testable
	@mkdir -p $(BUILD)/links
	@for name in $(PROGRAMS) tracefilters; do ln -sf $(abspath $(BIN))/tracefilters $(BUILD)/links/$$name; done
	@PROGRAM_PATH=$(abspath $(BUILD)/links):$(abspath $(BUILD)/unit) $(BATS) $(BRIEF_SUITE)

# Any of Debian's packages that depends on a kernel, such as linux-image-rt-amd64.
KERNEL ?= linux-image-cloud-amd64
test-guest bench-guest: export GUEST_KERNEL = $(CURDIR)/build/guest/$(KERNEL)
test-guest bench-guest: build/guest/$(KERNEL)
build/guest/$(KERNEL):
	t/guest/fetch-kernel $(KERNEL) $@

SANITIZE = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
test-sanitize:
	$(MAKE) O=build/sanitize CC=clang CFLAGS='$(SANITIZE)' LDFLAGS= test

# Where QEMU's default processor has more than the baseline, the tests run on one that has not.
QEMU_x86_64 = qemu-x86_64-static -cpu qemu64
QEMU_aarch64 = qemu-aarch64-static -cpu cortex-a53
QEMU_arm = qemu-arm-static -cpu cortex-r5f
QEMU_riscv64 = qemu-riscv64-static -cpu sifive-u54
QEMU_powerpc = qemu-ppc-static -cpu 603e

# Each is built once, as the archive that users get. One of 32 bits also takes input that passes 32 bits.
# x86-64 and RISC-V have no word size, byte order or vector code that the other runs lack.
test-cross: $(TARGETS:%=test-cross-%)
test-cross-%: needs-zig $(TOOLS)
	$(MAKE) dist TARGET=$*
	TARGET=$* $(BATS) t/cross
	$(MAKE) $(call cross,$*) test $(if $(filter arm-%,$*),test-large) \
		$(if $(filter x86_64-% riscv64-%,$*),SUITE='$(BRIEF_SUITE)') \
		EMULATOR='$(QEMU_$(firstword $(subst -, ,$*)))'

# %c keeps the counts of a program that dies by a signal.
COUNTING = -fprofile-instr-generate=$(CURDIR)/build/coverage/%c%m.profraw -fcoverage-mapping \
	-mllvm -runtime-counter-relocation -Qunused-arguments
coverage:
	$(MAKE) O=build/coverage CC=clang LDFLAGS= STATIC= test \
		CFLAGS='-O1 $(COUNTING)'
	llvm-profdata merge -o build/coverage/all.profdata build/coverage/*.profraw
	rm build/coverage/*.profraw
	llvm-cov report -instr-profile=build/coverage/all.profdata \
		$(PROGRAMS:%=-object build/coverage/bin/%)

# Every program is linked into the fuzzer, which takes the place of these parts of libc.
FUZZED = $(foreach name,exit read write calloc realloc free,-D$(name)=fuzz_$(name))
build/fuzz/obj/%.o: %.c $(HEADERS)
	@mkdir -p $(@D)
	$(call short,CC  ,$<)clang $(LANGUAGE) $(SANITIZE) -fsanitize=fuzzer-no-link $(FUZZED) \
		$(renamed_main) -c -o $@ $<
build/fuzz/fuzz: t/fuzz/fuzz.c $(patsubst %.c,build/fuzz/obj/%.o,$(filter-out bin/tracefilters.c,$(SOURCES)))
	$(call short,LINK,$@)clang $(LANGUAGE) $(WARNINGS) $(SANITIZE) -fsanitize=fuzzer -o $@ $^

FUZZ_SECONDS ?= 20
FUZZ_SEED ?= 1
FUZZ_TARGETS = ft jobs sched-text perf-data trace-dat perfetto table kstats xml
fuzz: $(FUZZ_TARGETS:%=fuzz-%)
fuzz-%: build/fuzz/fuzz all $(TOOLS)
	$(UNDER_TEST) t/fuzz/run $* $(FUZZ_SECONDS) $(FUZZ_SEED)

bench: all $(TOOLS)
	@$(UNDER_TEST) t/bench/run

bench-guest: all $(TOOLS)
	@$(UNDER_TEST) t/guest/bench

demo: all
	@$(UNDER_TEST) t/demo

lint:
	clang-format --dry-run --Werror $(SOURCES) $(TEST_SOURCES) $(HEADERS)
	printf '%s\n' $(SOURCES) $(TEST_SOURCES) | \
		xargs -P 2 -I {} clang-tidy --quiet {} -- $(LANGUAGE)
	shellcheck -x $(SCRIPTS) t/*.bats t/*/*.bats
	cd bin && mandoc -Tlint *.1 *.7
	$(MAKE) O=build/lint-musl CFLAGS='-O2 -Werror' all box
	$(MAKE) O=build/lint-gcc CC=gcc CFLAGS='-O2 -Werror' all box
	$(MAKE) O=build/lint-clang CC=clang CFLAGS='-O2 -Werror' all box

.PHONY: testable test test-tools test-large test-guest test-box test-sanitize test-cross coverage \
	fuzz bench bench-guest demo lint
