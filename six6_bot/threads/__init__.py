"""Issues, pull requests and questions: their record, how they are read and stored, and what follows from them."""
