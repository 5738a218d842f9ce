# tracefilters. README names the targets; tracefilters(7) describes the variables.

VERSION = 1.1.0
RELEASED = 2026-12-26
PROGRAMS = sched-record sched-summary sched-blame sched-timeline cpuseries colstats colcompare \
	ft2csv kstats-sort pika-expand pika2csv pika-fold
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
LDFLAGS ?= -s -Wl,-z,noseparate-code,-z,norelro,-z,common-page-size=16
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
SMALL = -ffunction-sections -fdata-sections -fno-asynchronous-unwind-tables -fno-unwind-tables \
	$(if $(STATIC),-fno-pie)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(SMALL) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(STATIC) -Wl,--gc-sections $(LDFLAGS)

# One short line for each file; V=1 gives the commands, and -s nothing.
short = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,echo '$1 $2' && ))

all: $(PROGRAMS:%=$(BIN)/%)
box: $(BIN)/tracefilters

# Who links what: a program, its family's files, and common/.
objects = $(patsubst %,$(OBJ)/$1/%.o,$2)
COMMON = $(call objects,common,input interrupt map memory number options output program slice \
	sniff table-writer)
PAGES = $(call objects,bin/trace,formats ring)
TRACE = $(PAGES) $(call objects,bin/trace,cursor dat-events dat-file dat-pages fields perf-events \
	perf-file perf-order perf-records read text-body text-line text-marks text-rewrite \
	tracing-data zstd)
RECORD = $(PAGES) $(call objects,bin/trace,instance perf-writer)
SCHED = $(TRACE) $(call objects,bin/sched,analysis damage filter gaps hold timeline)
SUMMARY = $(call objects,bin/sched,accounts)
BLAME = $(call objects,bin/sched,explanation history holder place ranking shares)
TABLE = $(call objects,bin/table,header reader)
SERIES = $(call objects,bin/table,series series-rows)
STATS = $(call objects,bin/table,bignum counts distribution estimate figures groups keys moments results)
HISTOGRAM = $(call objects,bin/table,histogram)
FT = $(call objects,bin/ft,by-pid counters events keys ledger pairing trace)
KSTATS = $(call objects,bin/kstats,log node)
XML = $(call objects,bin/pika,values xml xml-markup xml-text)
EXPAND = $(call objects,bin/pika,threads xml-write)
EXPANDED = $(call objects,bin/pika,expanded)

$(BIN)/sched-record: $(RECORD)
$(BIN)/sched-summary: $(SCHED) $(SUMMARY)
$(BIN)/sched-timeline: $(SCHED)
$(BIN)/sched-blame: $(SCHED) $(BLAME)
$(BIN)/cpuseries: $(TABLE) $(SERIES)
$(BIN)/colstats: $(TABLE) $(STATS) $(HISTOGRAM)
$(BIN)/colcompare: $(TABLE) $(STATS)
$(BIN)/ft2csv: $(FT)
$(BIN)/kstats-sort: $(KSTATS)
$(BIN)/pika-expand: $(XML) $(EXPAND)
$(BIN)/pika2csv $(BIN)/pika-fold: $(XML) $(EXPANDED)
$(BIN)/tracefilters: $(call objects,box,$(PROGRAMS)) $(RECORD) $(SCHED) $(SUMMARY) $(BLAME) \
	$(TABLE) $(SERIES) $(STATS) $(HISTOGRAM) $(FT) $(KSTATS) $(XML) $(EXPAND) $(EXPANDED)

# Only what runs for each record gets -O2 from CFLAGS. The rest is compiled to be small, and there
# nothing is forced inline.
MAINS = $(foreach folder,bin box,$(call objects,$(folder),$1))
PER_RECORD = $(call objects,common,map memory number output table-writer) \
	$(call objects,bin/trace,dat-events perf-events perf-order perf-records perf-writer) \
	$(call objects,bin/trace,text-body text-line) \
	$(call objects,bin/sched,gaps history place shares timeline) \
	$(call objects,bin/table,counts distribution estimate groups keys reader series) \
	$(call objects,bin/ft,by-pid ledger pairing) $(call objects,bin/kstats,log) \
	$(call objects,bin/pika,threads values xml xml-markup xml-write) \
	$(call MAINS,cpuseries ft2csv pika-expand sched-summary sched-timeline)
FOR_SPEED = -falign-functions=8
FOR_SIZE = -Os
SIZE = $(if $(filter -O2,$(CFLAGS)),$(if $(filter $@,$(PER_RECORD)),$(FOR_SPEED),$(FOR_SIZE) -Dalways_inline=unused))

# qemu-x86_64 7.2 calls a signal handler with a misaligned stack.
$(OBJ)/common/interrupt.o: SIZE += $(if $(findstring x86_64,$(CC)),-mstackrealign)

$(addprefix $(BIN)/,$(PROGRAMS) tracefilters): $(BIN)/%: $(OBJ)/bin/%.o $(COMMON)
	@mkdir -p $(@D)
	$(call short,LINK,$@)$(LINK) -o $@ $^ $(LDLIBS)

$(OBJ)/%.o: %.c $(OBJ)/flags
	@mkdir -p $(@D)
	$(call short,CC  ,$<)$(COMPILE) $(SIZE) -MMD -MP -c -o $@ $<

renamed_main = -include bin/programs.h -Dmain=$(subst -,_,$(notdir $*))_main
$(OBJ)/box/%.o: bin/%.c $(OBJ)/flags
	@mkdir -p $(@D)
	$(call short,BOX ,$<)$(COMPILE) $(SIZE) $(renamed_main) -MMD -MP -c -o $@ $<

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
cross = O=build/$1 CC='$(ZIG) cc -target $1 -mcpu=$(baseline)' CPPFLAGS= CFLAGS=-O2 \
	LDFLAGS=-s FOR_SIZE=-Oz FOR_SPEED='-Os -fno-vectorize -fno-slp-vectorize -fno-unroll-loops'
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
