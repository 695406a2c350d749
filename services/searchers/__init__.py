"""Searches the sources, and reads the items that have an API of their own."""
