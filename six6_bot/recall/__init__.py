"""Search over the memory, the logs, the decisions, the seeds and the signals."""
