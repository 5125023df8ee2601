"""Runs the tests that are Glen programs. tests/README.md describes their format."""
