"""Runs the shards of a bench job, each as one Spark task. Its argument is the job's folder."""

from __future__ import annotations

import base64
import json
import os
import subprocess
import sys

from pyspark import SparkContext, SparkFiles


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
