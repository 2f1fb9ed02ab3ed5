"""The stages of `rare_probability`. All work in standard normal space, on rows `z`."""
