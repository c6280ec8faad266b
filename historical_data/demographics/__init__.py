"""Who lives in each state and district."""
