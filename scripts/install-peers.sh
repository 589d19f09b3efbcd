#!/usr/bin/env bash
# Installs the tools that bench is measured against, each in a folder of its own
# in your cache folder. bench finds them there. They come from conda-forge, but
# for ClickHouse, which is its makers' npm package chdb (550 MB).
#
#   scripts/install-peers.sh                 DuckDB, Polars, qsv and ClickHouse
#   scripts/install-peers.sh polars=1.44     one package, at a chosen version
set -euo pipefail

case $(uname -s) in
Darwin) peers=$HOME/Library/Caches/bulkbench/peers ;;
*) peers=${XDG_CACHE_HOME:-$HOME/.cache}/bulkbench/peers ;;
esac

need() {
	command -v "$1" >/dev/null && return
	echo "$0: $2 is installed with $1; install that first" >&2
	exit 1
}

from_conda() {
	local -r name=$1 version=$2
	if ! compgen -G "$peers/$name/conda-meta/$name-${version:-[0-9]}*.json" >/dev/null; then
		need micromamba "$name"
		micromamba create --yes --quiet --prefix "$peers/$name" --override-channels --channel conda-forge "$name${version:+=$version}" >&2
	fi
	echo "$peers/$name/bin"
}

from_npm() {
	local -r name=$1 version=$2
	if ! grep -qs "\"version\": \"$version" "$peers/$name/node_modules/$name/package.json"; then
		need npm "$name"
		mkdir -p "$peers/$name"
		npm install --prefix "$peers/$name" --ignore-scripts --no-audit --no-fund "$name${version:+@$version}" >&2
	fi
	echo "$peers/$name/node_modules"
}

(($#)) || set -- duckdb-cli polars qsv chdb
for package; do
	if [[ ! $package =~ ^([a-z0-9][a-z0-9_-]*)(=([0-9.]+))?$ ]]; then
		echo "usage: $0 [PACKAGE[=VERSION]]..." >&2
		exit 2
	fi
	case ${BASH_REMATCH[1]} in
	chdb) from_npm chdb "${BASH_REMATCH[3]}" ;;
	*) from_conda "${BASH_REMATCH[1]}" "${BASH_REMATCH[3]}" ;;
	esac
done
