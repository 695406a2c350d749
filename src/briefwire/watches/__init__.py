"""Watches: what the command line, the gateway and the scheduler share."""
