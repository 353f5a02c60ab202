"""Starting Spark, sending it this package, and the ways in which it calls plain Python."""
