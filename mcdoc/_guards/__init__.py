"""Checks on the reader's own code, for slips that give a confident wrong answer."""
