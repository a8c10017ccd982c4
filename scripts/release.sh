#!/usr/bin/env bash
# Usage: scripts/release.sh VERSION [OS/ARCH...]
# Writes an archive for each system to dist/, or to $DIST. Every cook in them
# has one identity, so they share a cache.
set -euo pipefail
cd "$(dirname "$0")/.."
version=${1:?usage: scripts/release.sh VERSION [OS/ARCH...]}
[[ $version =~ ^[A-Za-z0-9.+-]+$ ]] || { echo "a version is letters, digits, '.', '+' and '-'" >&2; exit 2; }
shift
[ $# -gt 0 ] || set -- {linux,darwin,windows}/{amd64,arm64}

module=$(go list -m)
mkdir -p "${DIST:=dist}"
dist=$(cd "$DIST" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CGO_ENABLED=0 GOAMD64=v1 GOFLAGS='-trimpath -buildvcs=false'

go build -o "$work/reference" ./cmd/cook
identity=$("$work/reference" --version | sed -n 's/^tool identity //p')
[ ${#identity} = 64 ]
stamps="-s -w -X $module/cooker/internal/tool.stamped=$identity -X $module/cmd/internal/cli.version=$version"

# notices prints the licences of Go and of each module that the binaries link.
notices() {
	{
		echo "Go $(go env GOROOT)"
		go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/cook ./cmd/galley | sort -u
	} | while read -r name dir; do
		printf '== %s\n\n' "$name"
		find "$dir" -maxdepth 1 -type f \( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) | sort | while read -r file; do cat "$file" && echo; done
	done
}

for target; do
	name=galley-$version-${target/\//-}
	mkdir "$work/$name"
	GOOS=${target%/*} GOARCH=${target#*/} go build -ldflags "$stamps" -o "$work/$name" ./cmd/cook ./cmd/galley
	GOOS=${target%/*} GOARCH=${target#*/} notices >"$work/$name/NOTICES"
	git ls-files -z LICENSE README.md CHANGELOG.md BUILD.md assets docs examples include | tar -c --null -T - | tar -x -C "$work/$name"
	if [[ $target = windows/* ]]; then
		rm -f "$dist/$name.zip"
		(cd "$work" && zip -qr "$dist/$name.zip" "$name")
	else
		tar -C "$work" -czf "$dist/$name.tar.gz" "$name"
	fi
done
(cd "$dist" && sha256sum galley-"$version"-* >"galley-$version.sha256" && cat "galley-$version.sha256")
echo "tool identity $identity"
