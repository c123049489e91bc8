"""One run: its steps, claims and delivery, recovery and migration."""
