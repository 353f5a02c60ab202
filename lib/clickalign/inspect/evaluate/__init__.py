"""Scores against labelled queries and against held-out mined ones."""
