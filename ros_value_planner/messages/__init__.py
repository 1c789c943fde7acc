"""The records and ports between nodes, and the bus that carries them."""
