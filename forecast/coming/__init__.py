"""The front door: a coming election, from what the package ships and whatever files a user has."""
