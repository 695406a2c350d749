"""Write-once events on NATS JetStream, and the one loop that hands them to handlers."""
