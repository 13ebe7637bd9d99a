"""Signs players in and seats them."""
