"""The private nats-server that a laptop runs on."""
