"""One run, the outbox, recovery and replay."""
