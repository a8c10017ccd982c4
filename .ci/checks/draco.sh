#!/bin/sh
# Decodes meshes that npm's draco3dgltf encodes at every speed, and the corpus's
# Draco files. Every index and every float must have the bits that its decoder gives.
set -eu
tools="${GALLEY_TOOLS:-$HOME/.cache/galley-tools}/draco"
[ -d "$tools/node_modules/draco3dgltf" ] || npm install --silent --prefix "$tools" draco3dgltf@1.5.7
NODE_PATH="$tools/node_modules" go test -tags ci -count=1 -run AgainstReference -v ./cooker/internal/geometry/draco
