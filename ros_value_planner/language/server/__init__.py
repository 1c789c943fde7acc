"""The parts of the client for a model on a server. `http_model.HttpModel` puts them together."""
