"""The binomial law: its tails, and the intervals for a proportion."""
