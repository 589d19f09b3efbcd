#!/usr/bin/env bash
# Builds release archives and their checksums in dist/VERSION.
#
#   scripts/release.sh                 Linux and macOS, amd64 and arm64
#   scripts/release.sh linux/arm64     only these targets
#
# The version is the one that Go reads from git, so tag the commit first.
set -euo pipefail
cd "$(dirname "$0")/.."

(($#)) || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# licences prints the notices of Go and of every module that is linked in.
licences() {
	local module dir file
	{
		echo "go $(go env GOROOT)"
		go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/bench | sort -u
	} | while read -r module dir; do
		find "$dir/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) | sort |
			while read -r file; do
				printf '\n==== %s: %s ====\n\n' "$module" "${file##*/}"
				cat "$file"
			done
	done
}

for target; do
	os=${target%/*} arch=${target#*/}
	export CGO_ENABLED=0 GOOS=$os GOARCH=$arch
	go build -trimpath -buildvcs=true -o "$stage/bench" ./cmd/bench
	version=$(go version -m "$stage/bench" | awk '$1 == "mod" { print $3 }')
	if [[ $version != v* ]]; then
		echo "$0: found no version; run this in a git clone" >&2
		exit 1
	fi

	name=bulkbench_${version#v}_${os}_$arch
	mkdir -p "$stage/$name" "dist/$version"
	mv "$stage/bench" "$stage/$name"
	git ls-files -z LICENSE '*.md' 'docs/*.svg' 'results/*.svg' 'results/*/run.json' 'scripts/install-*' |
		tar --null -T - -cf - | tar -C "$stage/$name" -xf -
	licences >"$stage/$name/THIRD-PARTY-LICENSES"
	COPYFILE_DISABLE=1 tar -C "$stage" -czf "dist/$version/$name.tar.gz" "$name"
done

cd "dist/$version"
if command -v sha256sum >/dev/null; then
	sha256sum -- *.tar.gz >SHA256SUMS
else
	shasum -a 256 -- *.tar.gz >SHA256SUMS
fi
echo "dist/$version"
