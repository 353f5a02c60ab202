"""The click graph, and the queries that lead to each entity."""
