#!/usr/bin/env bash
# Runs the tests of --lfs, which skip themselves where Git LFS is not installed.
set -euo pipefail
command -v git-lfs >/dev/null || apt-get -o DPkg::Lock::Timeout=300 install -y -qq git-lfs
git lfs version

go test -race -count 1 ./cooker/internal/lfs
go test -race -count 1 -run LFS ./cooker/internal/buildtest
go test -count 1 -run TestScripts/ci_lfs ./cmd/cook
