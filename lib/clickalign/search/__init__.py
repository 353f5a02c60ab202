"""A query as a search: what to filter on, and what to rank higher. Nothing here imports pyspark."""
