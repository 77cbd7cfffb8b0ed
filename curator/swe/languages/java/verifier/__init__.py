"""What the verifier knows of Java. Each task carries a copy."""
