"""Turns a URL into a snapshot of clean text."""
