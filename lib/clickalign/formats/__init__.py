"""One module for each file format, with rows out. Nothing here imports pyspark."""
