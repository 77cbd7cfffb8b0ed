"""Decoys and varied inputs: versions of the target tests that tell done work from claimed work."""
