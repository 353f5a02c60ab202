"""`init` and `check`: a first config from the files, and a trial of one. Nothing here imports pyspark."""
