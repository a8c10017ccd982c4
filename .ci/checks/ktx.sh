#!/bin/sh
# Reads a cooked texture of each format with npm's ktx-parse, whose own
# constants say what the format and its descriptor should be.
set -eu
tools="${GALLEY_TOOLS:-$HOME/.cache/galley-tools}/ktx"
[ -d "$tools/node_modules/ktx-parse" ] || npm install --silent --prefix "$tools" ktx-parse@2.0.0
NODE_PATH="$tools/node_modules" go test -tags ci -count=1 -run AgainstKTXParse -v ./cooker/internal/importers/texture
