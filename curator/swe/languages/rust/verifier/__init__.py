"""What the verifier knows of Rust. Each task carries a copy."""
