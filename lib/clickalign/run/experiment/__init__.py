"""Grids of settings, run side by side and compared."""
