"""Why a query has its labels, and why the model parses it as it does."""
