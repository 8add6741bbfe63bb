"""What the book prints and what it leaves open, as a file may change it."""
