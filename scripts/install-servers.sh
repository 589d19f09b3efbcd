#!/usr/bin/env bash
# Installs PostgreSQL, MariaDB, their clients and sqlite3 on Debian or Ubuntu,
# with any other packages that you name. It starts no service: bench runs
# throwaway servers of its own.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
	echo "$0: this needs apt-get; install PostgreSQL, MariaDB and sqlite3 with your package manager" >&2
	exit 1
fi

missing=()
for package in postgresql mariadb-server mariadb-client sqlite3 "$@"; do
	if [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
		missing+=("$package")
	fi
done
((${#missing[@]})) || exit 0
((EUID == 0)) || exec sudo bash "$0" "$@"

# Packages ask this program before they start a service; 101 says no. A machine's own policy stands.
policy=/usr/sbin/policy-rc.d
if [[ ! -e $policy && ! -L $policy ]]; then
	trap 'rm -f "$policy"' EXIT
	printf '#!/bin/sh\nexit 101\n' >"$policy"
	chmod +x "$policy"
fi

export DEBIAN_FRONTEND=noninteractive
apt-get update --quiet
apt-get install --quiet --yes --no-install-recommends "${missing[@]}"
