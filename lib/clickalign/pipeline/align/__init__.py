"""Finding, in each mined query, the names that are related to its entity."""
