"""Turns snapshots into findings, and findings into a decision on the round."""
