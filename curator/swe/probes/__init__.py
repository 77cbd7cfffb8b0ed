"""Agents and searches whose right outcome on a Harbor task is known in advance."""
