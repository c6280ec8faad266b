"""What an election is: its tables, its offices and seats, and a history of them."""
