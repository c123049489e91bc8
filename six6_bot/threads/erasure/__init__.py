"""Takes what people have removed from GitHub out of the state.

A post is stored once, in its thread, and a new reading replaces it. But the bot's own sentences name titles and quote
posts, and a model may repeat any word. So when a post loses words, they are erased wherever the bot has written them.
"""
