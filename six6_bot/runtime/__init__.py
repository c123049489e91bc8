"""One run: its steps, claims and delivery, recovery, ageing and import."""
