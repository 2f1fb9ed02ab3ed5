"""The stages of `rare_probability`, around the kernel in `rare.py`."""
