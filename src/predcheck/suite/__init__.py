"""A subject to results: cases, error bounds, properties and the port protocol."""
