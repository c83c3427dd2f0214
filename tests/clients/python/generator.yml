# openapi-python-client does not know JSON Lines, and would leave out those answers.
content_type_overrides:
  application/jsonl: text/plain
