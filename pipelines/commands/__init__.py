"""One module a command. Each has `configure` and `main`, and imports what is slow only to run."""
