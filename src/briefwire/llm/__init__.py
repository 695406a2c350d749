"""Typed, stored and budgeted calls to language models."""
