"""The model at work: the HTTP server, the MLflow pyfunc, and parsing in Spark."""
