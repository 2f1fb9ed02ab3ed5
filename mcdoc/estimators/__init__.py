"""One estimator a file: its kernel, its result and its call."""
