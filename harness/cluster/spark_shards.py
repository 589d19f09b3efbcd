"""Runs the shards of a bench job, each as one Spark task. Its argument is the job's folder."""

from __future__ import annotations

import base64
import ctypes
import json
import os
import signal
import subprocess
import sys

from pyspark import SparkContext, SparkFiles


def end_with_parent() -> None:
    """Spark cancels a task by killing its Python worker, which would leave the shard running."""
    set_parent_death_signal = 1
    ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGKILL)


def main(folder: str) -> None:
    with open(os.path.join(folder, "job.json"), encoding="utf-8") as file:
        job = json.load(file)
    # File names need not be UTF-8, so they travel as bytes.
    args: list[bytes] = [base64.b64decode(arg) for arg in job["args"]]
    directory: bytes = base64.b64decode(job["directory"])

    context = SparkContext(appName="bench-" + job["task"])
    context.addFile(os.path.join(folder, "bench"))
    # Credentials reach the executors inside the task, and so stand in no file or command line.
    settings = {name: value for name, value in os.environ.items() if name.startswith("AWS_")}
    settings["GOMAXPROCS"] = context.getConf().get("spark.task.cpus", "1")

    def run(shard: int) -> None:
        done = subprocess.run(
            [SparkFiles.get("bench"), "do", job["task"], f"--shard={shard}/{job['shards']}", *args],
            cwd=directory if os.path.isdir(directory) else None,
            env={**os.environ, **settings},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            preexec_fn=end_with_parent if sys.platform == "linux" else None,
            check=False,
        )
        if done.returncode != 0:
            raise RuntimeError(done.stdout.decode(errors="replace") or f"shard {shard} ended with {done.returncode}")

    try:
        context.parallelize(job["missing"], len(job["missing"])).foreach(run)
    finally:
        context.stop()


if __name__ == "__main__":
    main(sys.argv[1])
