"""The benchmark: what is timed, how, and what was recorded."""
