"""All code that uses a library's private names, so that an upgrade has one place to check.

Each such library is capped at its tested minor version. docs/architecture.md says why each module is needed.
"""
