"""Draws that are kept, and every statistic of them."""
