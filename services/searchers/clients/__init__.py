"""Blocking client libraries. Each is slow to import, and is imported and used on a thread."""
