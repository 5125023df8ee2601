"""The judge of the checkers: no mutant that `glen check` accepts may stop the interpreter."""
