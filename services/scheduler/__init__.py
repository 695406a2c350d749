"""Fires watches on their schedules, and tells of what changed."""
