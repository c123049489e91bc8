"""Stands before the real package on the tests' path, so that they behave alike with and without the extra `meaning`."""

raise ImportError("Only the tests with the fixture `meaning` have this package")
