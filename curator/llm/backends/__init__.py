"""One module a provider, each with a `Client(model, settings)` that is a `Backend`."""
