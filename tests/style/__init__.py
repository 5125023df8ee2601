"""Holds the project's own Glen source to `glen fmt`."""
