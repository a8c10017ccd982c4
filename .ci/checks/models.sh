#!/bin/sh
# Cooks and exports every glTF model in the corpus's draco, gltf, extensions and kits folders.
# Khronos's validator reads each export, and three.js compares it with its source,
# at rest and posed. It must keep its extensions, cameras and extras.
# Then some are cooked again with wrong numbers in them.
set -eu
tools="${GALLEY_TOOLS:-$HOME/.cache/galley-tools}/models"
[ -d "$tools/node_modules/draco3dgltf" ] || npm install --silent --prefix "$tools" three@0.187.0 gltf-validator@2.0.0-dev.3.10 draco3dgltf@1.5.7
NODE_PATH="$tools/node_modules" go test -tags ci -count=1 -run TestCorpus -v ./cooker/internal/importers/gltf/roundtrip
