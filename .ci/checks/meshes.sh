#!/bin/sh
# Runs the mesh stages on millions of triangles, and cooks every OBJ of the hexagon kit.
set -eu
go test -tags ci -count=1 -run 'TestMillions|TestWholeKit' -v ./cooker/internal/geometry/mesh ./cooker/internal/importers/obj
