"""What the signals add up to: issues and pull requests, severity and duplicates. Kept in memory, never stored."""
