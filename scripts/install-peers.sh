#!/usr/bin/env bash
# Installs the tools that bench is measured against, from conda-forge, each in
# its own environment in your cache folder. bench finds them there.
#
#   scripts/install-peers.sh                 DuckDB, Polars and qsv
#   scripts/install-peers.sh polars=1.44     one package, at a chosen version
set -euo pipefail

case $(uname -s) in
Darwin) peers=$HOME/Library/Caches/bulkbench/peers ;;
*) peers=${XDG_CACHE_HOME:-$HOME/.cache}/bulkbench/peers ;;
esac

(($#)) || set -- duckdb-cli polars qsv
for package; do
	if [[ ! $package =~ ^([a-z0-9][a-z0-9_-]*)(=([0-9.]+))?$ ]]; then
		echo "usage: $0 [PACKAGE[=VERSION]]..." >&2
		exit 2
	fi
	name=${BASH_REMATCH[1]} version=${BASH_REMATCH[3]}
	if ! compgen -G "$peers/$name/conda-meta/$name-${version:-[0-9]}*.json" >/dev/null; then
		if ! command -v micromamba >/dev/null; then
			echo "$0: install micromamba first, or put $name on your PATH in another way" >&2
			exit 1
		fi
		micromamba create --yes --quiet --prefix "$peers/$name" --override-channels --channel conda-forge "$package" >&2
	fi
	echo "$peers/$name/bin"
done
