"""Measuring a model on the curriculum, and tuning the curriculum to it."""
