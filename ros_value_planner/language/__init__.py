"""The language model, local or on a server, its prompts, and the sentence encoder."""
