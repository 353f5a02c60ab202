"""What only the clicks know: names, spellings, synonyms and likely results."""
