# tracefilters. README names the targets; tracefilters(7) describes the variables.

VERSION = 1.0.0
RELEASED = 2026-12-25
PROGRAMS = ft2csv sched-summary sched-timeline cpuseries kstats-sort \
	pika-expand pika2csv pika-fold colstats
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
# That saves up to 12 KiB of padding between segments. Not every linker knows it.
LDFLAGS ?= -s -Wl,-z,noseparate-code,-z,norelro
else
$(info musl-gcc was not found (Debian: musl-tools), so cc is used and the programs are larger)
endif
endif

CFLAGS ?= -O2
LDFLAGS ?= -s
# The sanitizers cannot be linked statically.
STATIC ?= $(if $(findstring -fsanitize,$(CFLAGS) $(LDFLAGS)),,-static)
LANGUAGE = -std=c11 -I. -D_POSIX_C_SOURCE=200809L -D_FILE_OFFSET_BITS=64 -DVERSION=\"$(VERSION)\"
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla -Wundef \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wcast-qual
SMALL = -ffunction-sections -fdata-sections -fno-asynchronous-unwind-tables $(if $(STATIC),-fno-pie)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(SMALL) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(STATIC) -Wl,--gc-sections $(LDFLAGS)

all: $(PROGRAMS:%=$(BIN)/%)

# Who links what: a program, its family's reader, and common/.
objects = $(patsubst %,$(OBJ)/$1/%.o,$2)
COMMON = $(call objects,common,input interrupt map memory number options output program slice \
	sniff table-writer)
TABLES = $(call objects,common,table-header table-reader)
FT = $(call objects,bin/ft,by-pid counters events ledger pairing trace)
SCHED = $(call objects,bin/sched,filter perf-events perf-file perf-formats perf-order read \
	text-body text-line timeline)
XML = $(call objects,bin/pika,values xml xml-markup xml-text)

$(BIN)/ft2csv: $(FT)
$(BIN)/sched-summary $(BIN)/sched-timeline: $(SCHED)
$(BIN)/cpuseries: $(TABLES) $(call objects,bin/series,series view)
$(BIN)/kstats-sort: $(call objects,bin/kstats,log node)
$(BIN)/pika-expand: $(XML) $(call objects,bin/pika,threads xml-write)
$(BIN)/pika2csv $(BIN)/pika-fold: $(XML) $(call objects,bin/pika,expanded)
$(BIN)/colstats: $(TABLES) $(call objects,bin/stats,sample sheet views wide)

$(PROGRAMS:%=$(BIN)/%): $(BIN)/%: $(OBJ)/bin/%.o $(COMMON)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LDLIBS)

$(OBJ)/%.o: %.c $(OBJ)/flags
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# Another compiler or other flags rebuild everything, but `make install` takes what was built.
quote = '$(subst ','\'',$1)'
$(OBJ)/flags: $(if $(filter-out install,$(or $(MAKECMDGOALS),all)),FORCE)
	@mkdir -p $(@D)
	@flags=$(call quote,$(COMPILE) $(LINK)); \
	[ "$$flags" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$flags" >$@

-include $(wildcard $(OBJ)/*/*.d $(OBJ)/*/*/*.d)

install: all
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(MANDIR)/man1" "$(DESTDIR)$(MANDIR)/man7"
	install -m 755 $(PROGRAMS:%=$(BIN)/%) "$(DESTDIR)$(BINDIR)"
	install -m 644 $(PROGRAMS:%=bin/%.1) "$(DESTDIR)$(MANDIR)/man1"
	install -m 644 bin/tracefilters.7 "$(DESTDIR)$(MANDIR)/man7"

uninstall:
	rm -f $(PROGRAMS:%="$(DESTDIR)$(BINDIR)/%") $(PROGRAMS:%="$(DESTDIR)$(MANDIR)/man1/%.1") \
		"$(DESTDIR)$(MANDIR)/man7/tracefilters.7"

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
	$(MAKE) $(call cross,$(TARGET)) all install DESTDIR=build/$(ARCHIVE) \
		BINDIR=/bin MANDIR=/share/man
	install -m 644 README build/$(ARCHIVE)
	tar -C build -cf build/$(ARCHIVE).tar --format=ustar --sort=name --owner=0 --group=0 \
		--numeric-owner --mode=u=rwX,go=rX,a-s --mtime=$(RELEASED)T00:00Z $(ARCHIVE)
	gzip -9nf build/$(ARCHIVE).tar

clean:
	rm -rf build $(PROGRAMS:%=bin/%)

include t/targets.mk

.PHONY: all install uninstall needs-zig dist clean FORCE
.DELETE_ON_ERROR:
