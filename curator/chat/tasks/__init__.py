"""Task files: their format, and reading them from a folder."""
