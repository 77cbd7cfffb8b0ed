"""The built-in task families, one file each."""
