"""A sentence encoder so small that weights for it can be kept as a sample."""

import torch


class LetterCounts:
    size = 4

    def encode(self, texts):
        rows = [[1.0 + text.count(letter) for letter in "aeio"] for text in texts]
        return torch.nn.functional.normalize(torch.tensor(rows))
