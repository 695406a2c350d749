"""A run as its caller sees it: asking for one, following it, and finding it again."""
