#!/bin/bash
# Gives each parser files past its limits, through the commands and under a cap
# on memory. With -v it prints each trial's CPU time and peak memory.
set -euo pipefail

go test -tags ci -count=1 ./cmd -run Limits "$@"
