"""The language model and the sentence encoder."""
