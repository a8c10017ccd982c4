#!/bin/sh
# Decodes streams that npm's meshoptimizer encodes, in every mode and filter.
set -eu
tools="${GALLEY_TOOLS:-$HOME/.cache/galley-tools}/meshopt"
[ -d "$tools/node_modules/meshoptimizer" ] || npm install --silent --prefix "$tools" meshoptimizer@1.3.0
NODE_PATH="$tools/node_modules" go test -tags ci -count=1 -run TestAgainstReference -v ./cooker/internal/geometry/meshopt
