"""Triples to entities, property lists, URLs and the gazetteer."""
