"""The rules of Fan-Tan: immutable, pure, and built on the standard library alone."""
