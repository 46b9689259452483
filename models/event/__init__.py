"""An article's event: its columns, and the models that say who, where, when and what kind."""
