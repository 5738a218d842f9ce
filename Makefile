# tracefilters. README names the targets; tracefilters(7) describes the variables.

VERSION = 1.3.0
RELEASED = 2026-12-31
PROGRAMS = $(filter-out tracefilters,$(sort $(basename $(notdir $(wildcard bin/*.c)))))
OVERVIEWS = $(notdir $(wildcard bin/*.7))
TARGETS = x86_64-linux-musl aarch64-linux-musl arm-linux-musleabihf riscv64-linux-musl \
	powerpc-linux-musleabihf

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man

# O=DIR puts a whole build in DIR, and leaves bin/ alone.
BUILD = $(or $(O),build/native)
OBJ = $(BUILD)/obj
BIN = $(if $(O),$(O)/bin,bin)

ifeq ($(origin CC),default)
ifdef CROSS_COMPILE
CC = $(CROSS_COMPILE)gcc
else ifneq ($(shell command -v musl-gcc),)
CC = musl-gcc
else
$(info musl-gcc was not found (Debian: musl-tools), so cc is used and the programs are larger)
endif
endif

CFLAGS ?= -O2
LDLIBS ?= -lm
LDFLAGS ?= -s
# The sanitizers cannot be linked statically.
STATIC ?= $(if $(findstring -fsanitize,$(CFLAGS) $(LDFLAGS)),,-static)
LANGUAGE = -std=c11 -I. -D_POSIX_C_SOURCE=200809L -D_FILE_OFFSET_BITS=64 -DVERSION=\"$(VERSION)\"
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla -Wundef \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wcast-qual
# Aligned functions keep the speed of a hot loop from changing with the code before it.
CODE = -falign-functions=64 -ffunction-sections -fdata-sections -fno-asynchronous-unwind-tables -fno-unwind-tables \
	$(if $(STATIC),-fno-pie)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CODE) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(STATIC) -Wl,--gc-sections $(LDFLAGS)

# One short line for each file; V=1 gives the commands, and -s nothing.
short = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,echo '$1 $2' && ))

all: $(PROGRAMS:%=$(BIN)/%)
box: $(BIN)/tracefilters

# Who links what: a program, the folders that it uses, and common/. What it never calls is dropped.
objects = $(patsubst %.c,$(OBJ)/%.o,$(sort $(wildcard $(1:%=%/*.c) $(1:%=%/*/*.c))))
COMMON = $(call objects,common)
TRACE = $(call objects,bin/trace)
RECORD = $(call objects,bin/record) $(TRACE)
SCHED = $(call objects,bin/sched) $(TRACE)
BLAME = $(call objects,bin/blame) $(SCHED)
CYCLE = $(call objects,bin/cycle) $(BLAME)
TABLE = $(call objects,bin/table)

$(BIN)/sched-record: $(RECORD)
$(BIN)/sched-cut: $(TRACE)
$(BIN)/sched-summary $(BIN)/sched-timeline: $(SCHED)
$(BIN)/sched-blame: $(BLAME)
$(BIN)/sched-chain $(BIN)/sched-cycles: $(CYCLE)
$(BIN)/sched-catch: $(call objects,bin/catch) $(CYCLE)
$(BIN)/cpuseries: $(call objects,bin/series) $(TABLE) $(OBJ)/bin/sched/state.o
$(BIN)/colstats $(BIN)/colcompare: $(call objects,bin/stats) $(TABLE)
$(BIN)/colplot $(BIN)/sched-lanes: $(call objects,bin/plot) $(TABLE)
$(BIN)/ft2csv: $(call objects,bin/ft)
$(BIN)/kstats-sort: $(call objects,bin/kstats)
$(BIN)/pika-expand $(BIN)/pika2csv $(BIN)/pika-fold: $(call objects,bin/pika)
$(BIN)/tracefilters: $(PROGRAMS:%=$(OBJ)/box/%.o) $(call objects,bin/*)

$(addprefix $(BIN)/,$(PROGRAMS) tracefilters): $(BIN)/%: $(OBJ)/bin/%.o $(COMMON)
	@mkdir -p $(@D)
	$(call short,LINK,$@)$(LINK) -o $@ $^ $(LDLIBS)

$(OBJ)/%.o: %.c $(OBJ)/flags
	@mkdir -p $(@D)
	$(call short,CC  ,$<)$(COMPILE) -MMD -MP -c -o $@ $<

renamed_main = -include bin/programs.h -Dmain=$(subst -,_,$(notdir $*))_main
$(OBJ)/box/%.o: bin/%.c $(OBJ)/flags
	@mkdir -p $(@D)
	$(call short,BOX ,$<)$(COMPILE) $(renamed_main) -MMD -MP -c -o $@ $<

# Another compiler or other flags rebuild everything, but `make install` takes what was built.
quote = '$(subst ','\'',$1)'
$(OBJ)/flags: $(if $(filter-out install,$(or $(MAKECMDGOALS),all)),FORCE)
	@mkdir -p $(@D)
	@flags=$(call quote,$(COMPILE) $(LINK)); \
	[ "$$flags" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$flags" >$@

-include $(wildcard $(OBJ)/*/*.d $(OBJ)/*/*/*.d $(OBJ)/*/*/*/*.d)

install: all
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(MANDIR)/man1" "$(DESTDIR)$(MANDIR)/man7"
	install -m 755 $(PROGRAMS:%=$(BIN)/%) "$(DESTDIR)$(BINDIR)"
	install -m 644 $(PROGRAMS:%=bin/%.1) "$(DESTDIR)$(MANDIR)/man1"
	install -m 644 $(OVERVIEWS:%=bin/%) "$(DESTDIR)$(MANDIR)/man7"

uninstall:
	rm -f $(PROGRAMS:%="$(DESTDIR)$(BINDIR)/%") $(PROGRAMS:%="$(DESTDIR)$(MANDIR)/man1/%.1") \
		$(OVERVIEWS:%="$(DESTDIR)$(MANDIR)/man7/%")

# zig carries musl for every target. Nothing of the time, the user or the folder enters the archive.
ARCHIVE = tracefilters-$(VERSION)-$(TARGET)
ZIG ?= zig
# zig's baseline for 32-bit ARM has NEON and 32 floating-point registers, which many ARMv7 lack.
baseline = baseline$(if $(filter arm-%,$1),-neon-d32)
cross = O=build/$1 CC='$(ZIG) cc -target $1 -mcpu=$(baseline)' CPPFLAGS= CFLAGS=-O2 LDFLAGS=-s
needs-zig:
	@command -v $(ZIG) >/dev/null || { echo "zig was not found; install it, for instance" \
		"with: micromamba install -c conda-forge zig" >&2; exit 1; }

dist: needs-zig
	@[ -n "$(TARGET)" ] || { echo "usage: make dist TARGET=TRIPLE, one of $(TARGETS)" >&2; exit 1; }
	rm -rf build/$(ARCHIVE)
	$(MAKE) $(call cross,$(TARGET)) all box install DESTDIR=build/$(ARCHIVE) \
		BINDIR=/bin MANDIR=/share/man
	install -m 755 build/$(TARGET)/bin/tracefilters build/$(ARCHIVE)/bin
	install -m 644 README build/$(ARCHIVE)
	tar -C build -cf build/$(ARCHIVE).tar --format=ustar --sort=name --owner=0 --group=0 \
		--numeric-owner --mode=u=rwX,go=rX,a-s --mtime=$(RELEASED)T00:00Z $(ARCHIVE)
	gzip -9nf build/$(ARCHIVE).tar

clean:
	rm -rf build $(PROGRAMS:%=bin/%) bin/tracefilters

include t/targets.mk

.PHONY: all box install uninstall needs-zig dist clean FORCE
.DELETE_ON_ERROR:
