#!/usr/bin/env bash
# Installs Slurm, Spark and the S3 server SeaweedFS on Debian or Ubuntu, for
# scripts/with-engines.sh and the tests. No service is started. It takes about 2 GB.
set -euo pipefail
cd "$(dirname "$0")"

./install-servers.sh slurmctld slurmd slurm-client munge iproute2 curl default-jre-headless
./install-peers.sh pyspark=4.1 seaweedfs=4 >/dev/null
