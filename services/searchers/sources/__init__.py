"""One file for each source, which builds a request and reads a reply."""
