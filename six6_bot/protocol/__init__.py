"""The records in the state files, the settings, and the ports to the outside."""
