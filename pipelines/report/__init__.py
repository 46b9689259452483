"""The night's briefing, as a page (`page.py`) or as text (`markdown.py`)."""
