"""What both papers' experiments share."""
