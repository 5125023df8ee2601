"""Holds the manual to the compiler, by trying the code blocks of its pages."""
