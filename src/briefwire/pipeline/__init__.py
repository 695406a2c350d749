"""What the services share: a run's state, budget, memory, policy and uploads."""
