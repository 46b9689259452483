"""Groups articles into stories, links their copies, and summarises each story."""
