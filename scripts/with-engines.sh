#!/usr/bin/env bash
# Runs a command beside a throwaway cluster on this machine: two Slurm nodes, two
# Spark executors, and an S3 server with the bucket "bench". It needs root.
#
#   scripts/with-engines.sh bench run groupmax --on slurm,spark
#   scripts/with-engines.sh --check     only say whether it could
#
# All of it lives in namespaces of its own. The only network is a private
# loopback, and every process ends with the command.
set -euo pipefail

peers=${XDG_CACHE_HOME:-$HOME/.cache}/bulkbench/peers
PATH=$PATH:/usr/sbin
for program in ip munged slurmctld slurmd sbatch "$peers/pyspark/bin/spark-submit" "$peers/seaweedfs/bin/weed"; do
	command -v "$program" >/dev/null || { echo "$0: ${program##*/} is missing; run scripts/install-engines.sh" >&2 && exit 1; }
done

if [[ ${1:-} != --inside ]]; then
	(($#)) || { echo "usage: $0 COMMAND [ARG]..." >&2 && exit 2; }
	((EUID == 0)) || { echo "$0: Slurm's daemons and the namespaces need root" >&2 && exit 1; }
	[[ $1 != --check ]] || exec unshare --net true
	dir=$(mktemp -d)
	trap 'rm -rf "$dir"' EXIT
	unshare --net --uts --pid --fork --mount-proc --kill-child "$BASH" "$0" --inside "$dir" "$@"
	exit
fi
dir=$2
shift 2

await() {
	for _ in {1..300}; do
		"$@" &>/dev/null && return
		sleep 0.2
	done
	tail -n 20 "$dir"/*.log >&2
	echo "$0: gave up waiting for: $*" >&2
	exit 1
}

start_slurm() {
	mkdir "$dir/state" "$dir/node1" "$dir/node2"
	mungekey --create --keyfile "$dir/munge.key"
	munged --foreground --force --key-file "$dir/munge.key" --socket "$dir/munge.socket" \
		--pid-file "$dir/munge.pid" --seed-file "$dir/munge.seed" &>"$dir/munge.log" &
	export SLURM_CONF=$dir/slurm.conf
	cat >"$SLURM_CONF" <<-END
		ClusterName=bench
		SlurmctldHost=localhost(127.0.0.1)
		AuthInfo=socket=$dir/munge.socket
		StateSaveLocation=$dir/state
		SlurmdSpoolDir=$dir/%n
		SlurmctldPidFile=$dir/slurmctld.pid
		SlurmdPidFile=$dir/%n.pid
		ProctrackType=proctrack/linuxproc
		TaskPlugin=task/none
		MpiDefault=none
		CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
		SlurmdParameters=config_overrides
		SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
		NodeName=node1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=6821 CPUs=1
		NodeName=node2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=6822 CPUs=1
		PartitionName=main Nodes=ALL Default=YES State=UP
	END
	await test -S "$dir/munge.socket"
	slurmctld -D &>"$dir/slurmctld.log" &
	slurmd -D -N node1 &>"$dir/node1.log" &
	slurmd -D -N node2 &>"$dir/node2.log" &
}

slurm_is_up() { [[ $(sinfo --noheader --states idle --format %D) == 2 ]]; }

# Each spark-submit starts the two executors for itself.
configure_spark() {
	export PATH=$PATH:$peers/pyspark/bin PYSPARK_PYTHON=$peers/pyspark/bin/python SPARK_LOCAL_IP=127.0.0.1
	export SPARK_SCALA_VERSION=2.13 # Executors cannot work it out by themselves.
	# Executors leave their files in Spark's home, so they get one that goes with the rest.
	local installed
	installed=$(env -u SPARK_HOME "$PYSPARK_PYTHON" "$peers/pyspark/bin/find_spark_home.py")
	export SPARK_HOME=$dir/spark SPARK_CONF_DIR=$dir/spark
	mkdir "$SPARK_HOME"
	ln -s "$installed"/{bin,jars,python} "$SPARK_HOME"
	cat >"$SPARK_CONF_DIR/spark-defaults.conf" <<-END
		spark.master local-cluster[2,1,1024]
		spark.ui.enabled false
	END
}

start_s3() {
	export AWS_ENDPOINT_URL=http://127.0.0.1:8333 AWS_REGION=us-east-1 AWS_EC2_METADATA_DISABLED=true
	export AWS_ACCESS_KEY_ID=bench AWS_SECRET_ACCESS_KEY=not-a-real-secret
	export AWS_CONFIG_FILE=/dev/null AWS_SHARED_CREDENTIALS_FILE=/dev/null
	unset AWS_PROFILE AWS_SESSION_TOKEN
	cat >"$dir/s3.json" <<-END
		{"identities": [{"name": "bench", "actions": ["Read:bench", "Write:bench", "List:bench"],
		"credentials": [{"accessKey": "$AWS_ACCESS_KEY_ID", "secretKey": "$AWS_SECRET_ACCESS_KEY"}]}]}
	END
	mkdir "$dir/s3"
	env -u AWS_ACCESS_KEY_ID -u AWS_SECRET_ACCESS_KEY "$peers/seaweedfs/bin/weed" -logdir "$dir/s3" server -dir "$dir/s3" -ip 127.0.0.1 \
		-master.volumeSizeLimitMB 2048 -volume.max 100 -s3 -s3.config "$dir/s3.json" &>"$dir/s3.log" &
	export BULKBENCH_S3_PID=$!
}

# SeaweedFS keeps each bucket as a folder of its filer.
make_bucket() { curl --fail --request POST http://127.0.0.1:8888/buckets/bench/; }

chmod 755 "$dir"
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # With 127.0.0.1 alone, the C library resolves no address for Slurm.
unset {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
start_s3
start_slurm
configure_spark
await slurm_is_up
await make_bucket
await curl "$AWS_ENDPOINT_URL"
BULKBENCH_ENGINES=1 "$@"
