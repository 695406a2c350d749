"""Probes, metrics and traces. `tracing` alone may be imported by a command that serves nothing."""
