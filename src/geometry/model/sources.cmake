# The model, and its readers.
