"""The stages of a run: DataFrames in, DataFrames out."""
