"""Many repositories, run from one hub."""
