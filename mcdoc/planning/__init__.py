"""How many draws are enough: one file for each question."""
