#!/usr/bin/env bash
# Against a real bazel-remote and nginx's WebDAV: a second checkout, and the job
# after four shards, cook nothing and make the same pack. That holds when the
# server limits rates or sizes, evicts objects, or fronts slow storage.
set -euo pipefail
command -v nginx >/dev/null || apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends nginx-light >/dev/null
tools="${GALLEY_TOOLS:-$HOME/.cache/galley-tools}"
if [ ! -x "$tools/bin/bazel-remote" ]; then
	# A module of its own pins the version. `go install` would also ask which is the latest.
	mkdir -p "$tools/bazel-remote" "$tools/bin"
	(
		cd "$tools/bazel-remote"
		printf 'module tool\n\ngo 1.26\n\nrequire github.com/buchgr/bazel-remote/v2 v2.6.2\n' >go.mod
		CGO_ENABLED=0 go build -mod=mod -o "$tools/bin/bazel-remote" github.com/buchgr/bazel-remote/v2
	)
fi

work=$(mktemp -d)
server=
stop_server() { [ -z "$server" ] || { kill "$server" && wait "$server"; } || true; }
webdav=
trap 'stop_server; [ -z "$webdav" ] || kill "$webdav"; rm -rf "$work"' EXIT
port=$((20000 + $$ % 10000))
url=http://127.0.0.1:$port
dav=http://127.0.0.1:$((port + 1))
go build -o "$work/cook" ./cmd/cook

await_port() {
	for _ in $(seq 100); do
		(: <"/dev/tcp/127.0.0.1/$1") 2>/dev/null && return
		sleep 0.1
	done
	cat "$work"/*.log
	exit 1
}

# start_empty_server FLAG... starts bazel-remote.
start_empty_server() {
	stop_server
	"$tools/bin/bazel-remote" --dir "$(mktemp -d -p "$work")" --max_size 1 --http_address "127.0.0.1:$port" --grpc_address none "$@" >"$work/server.log" 2>&1 &
	server=$!
	await_port "$port"
}

cat >"$work/nginx.conf" <<END
daemon off;
master_process off;
pid $work/nginx.pid;
events {}
http {
	access_log $work/access.log;
	client_body_temp_path $work/bodies;
	limit_req_zone \$binary_remote_addr zone=requests:1m rate=500r/s;
	server {
		listen 127.0.0.1:$((port + 1));
		root $work/dav;
		dav_methods PUT;
		create_full_put_path on;
		client_max_body_size 0;
		location /busy/ { limit_req zone=requests burst=50 nodelay; limit_req_status 429; }
		location /small/ { client_max_body_size 300k; }
		location /slow/ { limit_rate 2m; }
	}
}
END
nginx -e "$work/nginx.log" -c "$work/nginx.conf" &
webdav=$!
await_port $((port + 1))

mkdir "$work/origin"
cp -r --no-preserve=mode "$GALLEY_CORPUS/kits/kaykit-hexagon" "$work/origin/assets"
"$work/cook" -C "$work/origin" pack -o game.pak --frozen=false 2>/dev/null

# in_checkout NAME ARG... runs cook on a fresh copy of the sources.
in_checkout() {
	mkdir "$work/$1"
	cp -r "$work/origin/assets" "$work/$1/"
	"$work/cook" -C "$work/$1" "${@:2}" --frozen --json >"$work/$1.json" 2>"$work/$1.log"
	echo "$1: $(tail -n 1 "$work/$1.log")"
	if [ -z "${warns:-}" ] && grep 'shared cache' "$work/$1.log"; then exit 1; fi
}

# assembles_without_cooking NAME [URL]
assembles_without_cooking() {
	in_checkout "$1" pack -o game.pak --remote "${2:-$url}"
	grep -q '"cooked":0,' "$work/$1.json"
	cmp "$work/origin/game.pak" "$work/$1/game.pak"
}

start_empty_server
in_checkout first build --remote "$url" --remote-write
assembles_without_cooking second

start_empty_server
for shard in 1 2 3 4; do
	in_checkout "shard$shard" build --shard "$shard/4" --remote "$url" --remote-write
	[ ! -e "$work/shard$shard/build" ]
done
assembles_without_cooking after-shards

# refuses_one NAME URL STATUS shows that all but the largest results still go up.
refuses_one() {
	warns=yes in_checkout "$1" build --shard 1/1 --remote "$2" --remote-write
	grep "refused an upload .* $3" "$work/$1.log"
	in_checkout "after-$1" pack -o game.pak --remote "$2"
	grep -Eq '"cooked":[1-9][0-9]?,' "$work/after-$1.json"
	cmp "$work/origin/game.pak" "$work/after-$1/game.pak"
}
refuses_one small-nginx "$dav/small" 413
start_empty_server --max_blob_size 300000
refuses_one small-bazel "$url" 400

in_checkout busy build --remote "$dav/busy" --remote-write
grep -q ' 429 ' "$work/access.log"
rm -r "$work/dav/busy/cas"
"$work/cook" -C "$work/busy" build --frozen --remote "$dav/busy" --remote-write
assembles_without_cooking restored "$dav/busy"

# The recipes' credentials, without which a shard has done nothing.
echo "cook:{SHA}$(printf secret | openssl sha1 -binary | base64)" >"$work/htpasswd"
start_empty_server --htpasswd_file "$work/htpasswd" --allow_unauthenticated_reads
if "$work/cook" -C "$work/first" build --frozen --shard 1/2 --remote "$url" --remote-write; then exit 1; fi
GALLEY_REMOTE_USER=cook GALLEY_REMOTE_PASSWORD=secret in_checkout signed-in build --remote "$url" --remote-write
assembles_without_cooking anonymous

# One result of 22 MB, which an empty server takes 11 s to fetch from its storage.
rm -r "$work/origin"
mkdir -p "$work/origin/assets"
{
	printf '\0\0\2\0\0\0\0\0\0\0\0\0\0\10\0\10\40\10' # a TGA of 2048x2048
	head -c $((2048 * 2048 * 4)) /dev/urandom
} >"$work/origin/assets/noise.tga"
printf '[defaults]\ntexture.mips = true\n' >"$work/origin/assets/assets.toml"
start_empty_server --http_proxy.url "$dav/slow" --storage_mode uncompressed
"$work/cook" -C "$work/origin" pack -o game.pak --frozen=false --remote "$url" --remote-write
for _ in $(seq 300); do
	[ "$(grep -c 'PUT /slow/' "$work/access.log")" -ge 2 ] && break
	sleep 0.1
done
start_empty_server --http_proxy.url "$dav/slow" --storage_mode uncompressed
assembles_without_cooking slow-storage
