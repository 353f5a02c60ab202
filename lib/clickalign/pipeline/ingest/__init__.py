"""Click logs as counts of queries and pages."""
