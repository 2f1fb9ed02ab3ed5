"""A model's random inputs: distributions, samplers, mixtures and one-draw functions."""
