#!/bin/sh
# All assembly must be current, and every build must give the
# same blocks: AVX2, NEON, and portable, also where the compiler may fuse a*b+c.
# Each test run compares its vector kernels with its portable ones.
set -eu
command -v qemu-aarch64-static >/dev/null || apt-get -o DPkg::Lock::Timeout=300 install -y -qq qemu-user-static
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

go -C tools run -tags lanetrace ./lanegen -check
assembly() { git ls-files -z '*.s' | xargs -0 sha256sum; }
assembly >"$work/committed"
go generate -run 'tools run \./' ./...
assembly | diff "$work/committed" - || { echo "that assembly was stale"; exit 1; }
go test -tags ci -count=1 -run 'TestEveryBandOfGameTextures|TestManyRandomBands' ./cooker/internal/texture/bc

mkdir "$work/native" "$work/v3" "$work/arm64"
samples() { go test -count=1 -run TestWriteSamples "$@" ./cooker/internal/texture/bc; }
(export GALLEY_SAMPLES="$work/native" && samples -tags ci)
(export GALLEY_SAMPLES="$work/v3" GOAMD64=v3 && samples -tags ci,purego)
(export GALLEY_SAMPLES="$work/arm64" GOARCH=arm64 CGO_ENABLED=0 && samples -tags ci -exec qemu-aarch64-static)
diff -r "$work/native" "$work/v3"
diff -r "$work/native" "$work/arm64"

# BC6H, DWA and panoramas carry the sums of their bits in their tests.
sums() { go test -count=1 -run TheSameEverywhere "$@" ./cooker/internal/texture/bc ./cooker/internal/texture/cube ./cooker/internal/texture/decode/internal/dwa; }
GOAMD64=v3 sums -tags purego
GOARCH=arm64 CGO_ENABLED=0 sums -exec qemu-aarch64-static
