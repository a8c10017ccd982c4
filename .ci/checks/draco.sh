#!/bin/sh
# Decodes meshes that npm's draco3dgltf encodes at every speed, and the corpus's
# Draco files. Every index and every float must have the bits that its decoder gives.
# Point clouds are judged by draco3d, the full build.
set -eu
tools="${GALLEY_TOOLS:-$HOME/.cache/galley-tools}/draco"
[ -d "$tools/node_modules/draco3d" ] || npm install --silent --prefix "$tools" draco3dgltf@1.5.7 draco3d@1.5.7
NODE_PATH="$tools/node_modules" go test -tags ci -count=1 -run AgainstReference -v ./cooker/internal/geometry/draco
