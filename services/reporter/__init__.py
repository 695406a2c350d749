"""Writes, checks and publishes the briefing."""
