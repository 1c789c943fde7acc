"""Reading standing orders: rules take off the words that say when, and the readers do the rest."""
