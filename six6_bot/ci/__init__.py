"""The default branch's CI: `reader` keeps each workflow's `history`, and `explanation` says why one is red."""
