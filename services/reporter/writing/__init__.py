"""Drafting a briefing with a model, and publishing only what passes its checks."""
