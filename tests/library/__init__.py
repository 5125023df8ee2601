"""Seeded comparisons of the standard library with Python's."""
