"""What code can tell about a statement from its evidence, with no model and no network."""
