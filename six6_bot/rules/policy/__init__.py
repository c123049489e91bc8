"""What maintainers have refused, muted or welcomed. Every module checks here before it speaks."""
