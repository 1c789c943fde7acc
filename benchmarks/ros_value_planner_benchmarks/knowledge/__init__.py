"""The benchmark of what the language model knows about homes and things."""
