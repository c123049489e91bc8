"""What every source is given for one run's reading, and how it declares its kinds of signal."""
