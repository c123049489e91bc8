"""What the signals add up to, and what resembles what. Derived in memory, never committed."""
