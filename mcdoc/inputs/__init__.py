"""What is drawn: distributions, samplers, mixtures and one-draw functions."""
