"""What a person reads. Views read the files and own none."""
