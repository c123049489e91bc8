"""Work on text alone: redaction, making outside text inert, comparing words, and rendering templates."""
