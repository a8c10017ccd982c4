#!/usr/bin/env bash
# One pack must come out of every way of cooking the same sources, and the
# release archives for two processors and for Windows must share a cache.
set -euo pipefail
apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends qemu-user-static wine wine64 binutils-mingw-w64-x86-64 zip unzip >/dev/null
work=$(mktemp -d)
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml='
trap 'wineserver -k 2>/dev/null || true; rm -rf "$work"' EXIT
export CGO_ENABLED=0 GOFLAGS='-trimpath -buildvcs=false'

mkdir -p "$work/origin/assets"
(cd "$GALLEY_CORPUS" && cp -r --no-preserve=mode -t "$work/origin/assets" \
	kits/kenney-platformer kits/kaykit-adventurers/Characters/gltf/Knight.glb \
	kits/kaykit-hexagon/Assets/gltf/tiles/base kits/kaykit-hexagon/Assets/obj/tiles/rivers \
	gltf/khronos-samples/{NormalTangentMirrorTest,InterpolationTest,AnimatedMorphSphere,Suzanne,SimpleInstancing,TextureTransformTest,TextureEncodingTest} \
	fbx/quaternius-animated/Robot.fbx fbx/kenney-platformer/fbx/flag.fbx fbx/ufbx/{maya_{anim_layers,interpolation_modes,mixed_inherit_mode,camera_light_axes_y_up,blend_inbetween},zbrush_d20}_7*.fbx \
	gltf/meshopt-compressed/Fox.ext-cc.glb textures/formats textures/pngsuite/basi6a16.png textures/game/{alpha_scifi_4_albedo.png,normal_dutch_ship_medium_hull_nor_gl_1k.jpg})
cp -r assets/. "$work/origin/assets/"
cat >"$work/origin/assets/formats/assets.toml" <<'END'
[defaults]
texture.quality = "best"
texture.max_size = 100

[assets]
"shrub_grey.tga" = { role = "mask" }
"shrub_reference.png" = { format = "rgba8", max_size = 29 }
"video-001.jpeg" = { role = "normal", format = "rgba8" }
"video-001.cmyk.jpeg" = { role = "data", format = "rgba8" }
END

go build -o "$work/cook" ./cmd/cook
"$work/cook" -C "$work/origin" pack -o game.pak --compress --frozen=false 2>/dev/null

# same NAME COMMAND... cooks a fresh copy of the sources, after $prepare has run in it.
same() {
	mkdir "$work/$1"
	cp -r "$work/origin/assets" "$work/$1/"
	(cd "$work/$1" && "${prepare:-true}" && "${@:2}" pack -o game.pak --compress --frozen "${flags[@]}" 2>log) || { cat "$work/$1/log"; exit 1; }
	cmp "$work/origin/game.pak" "$work/$1/game.pak" || { "$work/cook" diff "$work/origin/game.pak" "$work/$1/game.pak"; exit 1; }
	echo "the same: $1"
}

as_on_windows() {
	find assets -type f -regex '.*\.\(gltf\|obj\|mtl\|csv\|toml\|wgsl\)' -exec sed -i 's/\r$//; s/$/\r/' {} +
	find assets -exec touch -d 1999-12-31 {} +
}

flags=(-j 1)
same "one core" "$work/cook"
flags=(-j 7 --check)
prepare=as_on_windows same "CRLF, other times, another locale" env LC_ALL=tr_TR.UTF-8 TZ=Pacific/Chatham "$work/cook"
flags=()
GOAMD64=v3 go build -tags purego -o "$work/cook-portable" ./cmd/cook
same "portable kernels with GOAMD64=v3" "$work/cook-portable"
same "AVX2 turned off" env GODEBUG=cpu.avx2=off "$work/cook"

DIST="$work/dist" scripts/release.sh v0.0.0 linux/amd64 linux/arm64 windows/amd64 >/dev/null
for archive in "$work"/dist/*.tar.gz; do tar -C "$work" -xf "$archive"; done
flags=(--cache-dir "$work/cache")
same "arm64" qemu-aarch64-static "$work/galley-v0.0.0-linux-arm64/cook"
same "amd64 from the cache that arm64 filled" "$work/galley-v0.0.0-linux-amd64/cook" | tee "$work/summary"
grep -q ' 0 cooked, [0-9]* cached' "$work/summary"

# Wine 8 lacks the library from which Go takes random numbers, so forward its one function.
wineboot -i >"$work/wine.log" 2>&1
printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$work/random.def"
x86_64-w64-mingw32-as /dev/null -o "$work/empty.o"
x86_64-w64-mingw32-ld --dll -e 0 -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" "$work/empty.o" "$work/random.def"
unzip -q "$work"/dist/*.zip -d "$work"
windows=$work/galley-v0.0.0-windows-amd64

# on_windows keeps Wine's own processes, which outlive a program, from holding a pipe open.
on_windows() {
	timeout 300 wine "$@" </dev/null >"$work/wine.out" 2>"$work/wine.log" || { cat "$work/wine.out" "$work/wine.log" >&2; return 1; }
	cat "$work/wine.out"
}
flags=()
prepare=as_on_windows same "Windows" on_windows "$windows/cook.exe"
flags=(--cache-dir ../cache)
same "Windows from the cache that Linux filled" on_windows "$windows/cook.exe" | tee "$work/summary"
grep -q ' 0 cooked, [0-9]* cached' "$work/summary"
"$work/galley-v0.0.0-linux-amd64/galley" -C "$work/origin" play --headless --ticks 3000 --record match.replay >"$work/played"
(cd "$work/Windows" && on_windows "$windows/galley.exe" replay ../origin/match.replay) | grep -F "$(grep '^hash' "$work/played")"
GOOS=windows go test -c -o "$work/disk.exe" ./internal/disk
on_windows "$work/disk.exe" -test.run BeingRead
