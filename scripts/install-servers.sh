#!/usr/bin/env bash
# Installs PostgreSQL, PgBouncer, MariaDB, their clients and sqlite3 on Debian or
# Ubuntu, with any other packages that you name. MySQL 8.4, which only the tests
# use, comes from conda-forge if you have micromamba. No service is started: bench
# runs throwaway servers of its own.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
	echo "$0: this needs apt-get; install PostgreSQL, MariaDB and sqlite3 with your package manager" >&2
	exit 1
fi

# It goes in the user's own cache folder, so the second pass under sudo leaves it out.
if [[ -z ${SUDO_USER:-} ]]; then
	if command -v micromamba >/dev/null; then
		"$(dirname "$0")/install-peers.sh" mysql-server=8.4 >/dev/null
	else
		echo "$0: without micromamba, MySQL 8.4 is left out" >&2
	fi
fi

missing=()
for package in postgresql pgbouncer mariadb-server mariadb-client sqlite3 "$@"; do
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
