"""Simulation studies: run, store, resume and summarise."""
