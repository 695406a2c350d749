"""Web pages, and the formats that are made of them."""
