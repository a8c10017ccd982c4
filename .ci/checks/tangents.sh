#!/bin/sh
# Compares generated tangents with those of npm's mikktspace on the corpus's models.
set -eu
tools="${GALLEY_TOOLS:-$HOME/.cache/galley-tools}/tangents"
[ -d "$tools/node_modules/mikktspace" ] || npm install --silent --prefix "$tools" mikktspace@1.1.1
NODE_PATH="$tools/node_modules" go test -tags ci -count=1 -run TestTangentsAgainstMikkTSpace -v ./cooker/internal/geometry/mesh
