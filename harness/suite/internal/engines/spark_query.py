"""Runs one query in Spark SQL on a CSV file, prints its rows, and records the time of the work alone."""

from __future__ import annotations

import csv
import json
import os
import re
import sys
import time

from pyspark.sql import DataFrame, SparkSession

WARM_UP_ROWS = 50_000  # from each part of the file, so that every executor compiles its parser


def main(job: dict[str, str], stats: str) -> None:
    spark = SparkSession.builder.config("spark.sql.ansi.doubleQuotedIdentifiers", "true").getOrCreate()
    # The usual 200 are far more than a few cores need.
    spark.conf.set("spark.sql.shuffle.partitions", str(2 * spark.sparkContext.defaultParallelism))
    literal_path = "file:" + re.sub(r"([\\\[\]{}*?])", r"\\\1", job["path"])

    def answer(source: DataFrame) -> list[tuple[object, ...]]:
        source.createOrReplaceTempView("source")
        return list(spark.sql(job["query"]).collect())

    table = spark.read.csv(literal_path, schema=job["schema"], sep=job["delimiter"], header=job["header"], quote="\0")
    answer(table.limit(WARM_UP_ROWS))
    start = time.perf_counter_ns()
    rows = answer(table)
    work = time.perf_counter_ns() - start
    spark.stop()

    csv.writer(sys.stdout, lineterminator="\n").writerows(rows)
    with open(stats, "w", encoding="utf-8") as file:
        json.dump({"phases": {"work": work}}, file)


if __name__ == "__main__":
    main(json.loads(os.environ["BENCH_SPARK_JOB"]), sys.argv[1])
