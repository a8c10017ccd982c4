#!/usr/bin/env bash
# Plays many more random histories and git merges than `go test` has time for.
set -euo pipefail

go test ./cooker/internal/identity -count 1 -run TestRandom -seeds 120
