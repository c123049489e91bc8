"""Setting the bot up and checking that it works: install, doctor, the proof, and import."""
