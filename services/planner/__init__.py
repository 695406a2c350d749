"""Accepts requests, splits the topic, plans queries and selects pages."""
