"""The state's git branch: fetching it, and pushing to it under races and refusals."""
