"""A caller's own files, from their disk to the bus."""
