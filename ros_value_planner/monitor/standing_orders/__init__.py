"""Standing orders: keeping the list, and starting each order when it is due."""
