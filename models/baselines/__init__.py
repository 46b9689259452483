"""A GRU and a Transformer that learn abstracts from nothing. They stay on torch."""
