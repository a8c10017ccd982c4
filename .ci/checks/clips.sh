#!/bin/sh
# Poses and the sample art must be the same bits on every processor. Their tests
# pin those bits, and this runs them on arm64 and with fused multiplies.
# reproducible.sh does as much for cooked clips.
set -eu
command -v qemu-aarch64-static >/dev/null || apt-get -o DPkg::Lock::Timeout=300 install -y -qq qemu-user-static
set -- ./formats/vec ./formats/clip ./scripts/sampleart
GOARCH=arm64 go test -exec qemu-aarch64-static "$@"
GOAMD64=v3 go test -tags purego "$@"
