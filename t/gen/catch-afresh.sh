#!/bin/sh
# sched-catch as a filter: with the files of earlier runs gone, one input always gives the same names.
rm -f incident-*
exec sched-catch --over 10ms -m 0 "$@"
