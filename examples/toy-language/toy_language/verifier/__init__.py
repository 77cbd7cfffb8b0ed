"""What the verifier knows of Toy. Each task carries a copy."""
