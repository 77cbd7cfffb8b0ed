"""What the verifier knows of Go. Each task carries a copy."""
