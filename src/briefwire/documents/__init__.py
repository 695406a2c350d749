"""From bytes to a `Page`. Each format's library is imported only when that format is met."""
