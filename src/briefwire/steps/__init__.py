"""What the steps of more than one service have in common."""
