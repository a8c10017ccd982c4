#!/bin/sh
# Pillow must decode exactly as we do: our own blocks in every mode that we emit,
# and random blocks of every mode.
set -eu
/usr/bin/python3 -c 'import PIL' 2>/dev/null || apt-get -o DPkg::Lock::Timeout=300 install -y -qq python3-pil
samples=$(mktemp -d)
trap 'rm -rf "$samples"' EXIT
GALLEY_SAMPLES=$samples go test -tags ci -count=1 -run TestWriteSamples ./cooker/internal/texture/bc
/usr/bin/python3 .ci/checks/pillow.py "$samples"
