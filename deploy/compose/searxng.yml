use_default_settings: true
server:
  # It has no published port, and its only client would look like a bot to the limiter.
  limiter: false
search:
  formats: [html, json]
