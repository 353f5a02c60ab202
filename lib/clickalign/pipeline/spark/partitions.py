"""How many partitions a job gets, and how they are written."""

from pyspark.sql import SparkSession

# Queries and URLs are mostly distinct, so Parquet may as well give up their dictionaries early.
DICTIONARY_BYTES = 2**16


def partition_count(spark: SparkSession, size: int, most: int) -> int:
    """Enough that each has at most about `most` of the size, and the same number for each core."""
    cores = spark.sparkContext.defaultParallelism
    return cores * (1 + size // (cores * most))
