"""HTTP: the webhook, the API, live progress, the browser's pages and callbacks."""
