"""A differential test: optimizing a loop changes nothing that a program does."""
