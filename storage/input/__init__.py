"""From files in any format to articles."""
