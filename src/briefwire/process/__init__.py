"""What a process sets up before any step runs: its connection, its log and its workers."""
