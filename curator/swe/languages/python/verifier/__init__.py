"""What the verifier knows of Python. Each task carries a copy."""
