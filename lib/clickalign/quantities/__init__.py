"""Numbers in a query: their unit, their bound, their relation, and how the catalog writes them."""
