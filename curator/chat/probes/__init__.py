"""Agents whose right reward is known in advance. They play; only the suite decides."""
