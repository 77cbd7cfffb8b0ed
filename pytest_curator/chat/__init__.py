"""The suite behind `--curriculum`."""
