#!/bin/sh
# Runs the mesh stages on millions of triangles, cooks every OBJ of the hexagon kit,
# and samples every LOD of the kits.
set -eu
go test -tags ci -count=1 -run 'TestMillions|TestWholeKit|TestKitLODs' -v ./cooker/internal/geometry/mesh ./cooker/internal/importers/obj ./cooker/internal/importers/gltf
