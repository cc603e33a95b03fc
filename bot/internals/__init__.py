"""All that touches a library's private names, so that an upgrade has one place to check.

Each such library is capped at its tested minor version. docs/architecture.md says what each piece buys.
"""
