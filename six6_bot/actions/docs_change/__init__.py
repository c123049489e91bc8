"""Works out and checks a change to the documentation, which a maintainer sees before it becomes a pull request."""
