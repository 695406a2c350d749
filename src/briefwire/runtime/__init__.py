"""Wires a process together: its connection, its log, its workers and the private server."""
