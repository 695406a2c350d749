"""Reaching the open web."""

from importlib.metadata import version

ROBOT_NAME = "Briefwire"
USER_AGENT = f"{ROBOT_NAME}/{version('briefwire')}"
