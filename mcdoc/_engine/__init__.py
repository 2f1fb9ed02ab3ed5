"""Seeds, chunks and workers. No statistics here."""
