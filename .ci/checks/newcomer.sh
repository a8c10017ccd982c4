#!/usr/bin/env bash
# Uses Galley from outside its checkout: installed from a git URL and from a
# release archive, completed by a shell, from two new modules, and from C.
set -euo pipefail
apt-get -o DPkg::Lock::Timeout=300 install -y -qq g++ bash-completion >/dev/null
root=$PWD
module=$(go list -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CGO_ENABLED=0 GOFLAGS='-trimpath -buildvcs=false'

before=$(cat include/galley.h)
go -C tools run ./cheader
[ "$before" = "$(cat include/galley.h)" ] || { echo "include/galley.h was stale"; exit 1; }

DIST="$work/dist" scripts/release.sh v0.1.0 "$(go env GOOS)/$(go env GOARCH)" >/dev/null
tar -C "$work" -xf "$work"/dist/*.tar.gz
release=$(echo "$work"/galley-v0.1.0-*)
grep -q 'Apache License' "$release/NOTICES"
"$release/cook" -C "$release" build --frozen 2>/dev/null
"$release/galley" -C "$release" play --headless --ticks 100

# From here on, Go fetches the module from a tagged copy of the checkout, into a
# module cache of its own, and git can reach nothing but files.
git init -q "$work/origin"
git ls-files -z | tar -c --null -T - | tar -x -C "$work/origin"
git -C "$work/origin" add -A
git -C "$work/origin" -c user.name=CI -c user.email=ci@example.com commit -qm Release
git -C "$work/origin" tag v0.1.0
GOPROXY="file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)"
export GOPROXY GONOPROXY=$module GOSUMDB=off GOMODCACHE=$work/modules GOFLAGS="$GOFLAGS -modcacherw" GIT_ALLOW_PROTOCOL=file
export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$work/origin.insteadOf" GIT_CONFIG_VALUE_0="https://$module"

cd "$work"
GOBIN="$work/bin" go install "$module/cmd/...@v0.1.0" 2>install.log || { cat install.log; exit 1; }
[ "$(echo bin/*)" = "bin/cook bin/galley" ]
cook=$work/bin/cook
[ "$("$cook" --version | head -n 1)" = "cook v0.1.0" ]
[ "$("$release/cook" --version | head -n 1)" = "cook v0.1.0" ]
mkdir "$work/game"
cp -r "$root/assets" "$work/game/"
cp -r --no-preserve=mode "$GALLEY_CORPUS/kits/kenney-city" "$work/game/assets/"
cd "$work/game"
"$cook" pack -o game.pak 2>/dev/null
"$release/cook" pack -o again.pak --frozen 2>/dev/null
cmp game.pak again.pak

# completes LINE prints what bash offers after a tab.
completes() {
	PATH="$work/bin:$PATH" COMP_LINE=$1 bash -c '
		. /usr/share/bash-completion/bash_completion && . <(cook completion bash)
		read -ra COMP_WORDS <<<"$COMP_LINE"
		COMP_POINT=${#COMP_LINE} COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		__start_cook 2>/dev/null
		echo "${COMPREPLY[@]}"'
}
[ "$(completes 'cook desc')" = describe ]
[ "$(completes 'cook describe units/wor')" = units/worker.glb ]

# new_module EXAMPLE builds an example as a module of its own.
new_module() {
	cp -r "$root/examples/$1" "$work/$1"
	mkdir "$work/$1/ids"
	"$cook" ls --go ids >"$work/$1/ids/ids.go"
	(
		cd "$work/$1"
		go mod init "example.com/$1" 2>/dev/null
		go get "$module@v0.1.0" 2>/dev/null
		go build -mod=mod -o "$work/bin/" ./...
	)
}

new_module load-level
[ "$(wc -l <"$work/load-level/main.go")" -lt 30 ]
if go -C "$work/load-level" list -deps . | grep -E 'sdl|purego|galley/cooker'; then exit 1; fi
"$work/bin/load-level" game.pak >models.txt
grep -m 1 '^props/pine.glb at \[' models.txt

new_module custom-importer
echo sound >assets/theme.ogg
echo theme.ogg >assets/menu.playlist
"$work/bin/custom-importer" pack -o game.pak 2>/dev/null
"$work/bin/custom-importer" why menu.playlist | grep 'up to date'
if "$work/bin/custom-importer" rm theme.ogg 2>refusal.txt; then exit 1; fi
grep menu.playlist refusal.txt
"$cook" describe menu.playlist | grep '^uses  *theme.ogg$'

g++ -std=c++11 -fsyntax-only -Wall -Werror -x c++ "$root/include/galley.h"
cc -std=c11 -Wall -Wextra -Werror -I "$root/include" "$root/examples/c-reader/positions.c" -o positions
"$cook" describe --mount game.pak --json buildings/hall.glb >hall.json
./positions game.pak "$(node -p 'require("./hall.json")[0].uuid')" >positions.txt
node -e '
	const assert = require("node:assert"), [hall] = require("./hall.json");
	const points = require("node:fs").readFileSync("positions.txt", "utf8").trim().split("\n").map((line) => line.split(" ").map(Number));
	assert.equal(points.length, hall.vertices);
	for (const end of ["min", "max"])
		for (const axis of [0, 1, 2]) assert(Math.abs(Math[end](...points.map((p) => p[axis])) - hall.bounds[end][axis]) < 1e-3);
	console.log(`C read ${points.length} vertices, which span the bounds`);'
