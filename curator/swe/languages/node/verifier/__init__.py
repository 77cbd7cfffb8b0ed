"""What the verifier knows of JavaScript and TypeScript. Each task carries a copy."""
