"""The statistics, as plain functions of arrays. They need only NumPy and SciPy."""
