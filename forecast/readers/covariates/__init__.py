"""Dated values of races and of the nation, such as ratings, money and approval, and how they join an election."""
