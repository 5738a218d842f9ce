#!/bin/sh
# Runs colcompare as the other programs are run: with options, and then one input or none.
case ${1:-} in
--*) exec colcompare "$1" cpu_nsec "$DATA/dtrace.csv" "${2:--}" ;;
*) exec colcompare cpu_nsec "$DATA/dtrace.csv" "${1:--}" ;;
esac
