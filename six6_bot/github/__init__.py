"""Speaking to GitHub: the client, its writes and the App. The local tracker stands in for it when there is no token."""
