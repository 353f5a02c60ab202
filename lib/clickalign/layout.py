"""The names in an output folder, for the code that writes one and the code that reads one."""

FORMAT_VERSION = 2
MARKER = ".clickalign.json"
SUMMARY = "run.json"
MODEL, METRICS, REPORT = "model", "metrics.json", "report.html"
PREVIOUS = "previous"
"""Holds the model that the published one replaced."""
CANDIDATE = "candidate"
"""Holds a model that the gate refused, or that a rollback withdrew."""
