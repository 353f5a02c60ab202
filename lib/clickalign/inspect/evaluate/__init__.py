"""Scores against labelled queries and against clicks, for one model or for two side by side."""
