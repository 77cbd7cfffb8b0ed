"""What the verifier knows of C and C++. Each task carries a copy."""
