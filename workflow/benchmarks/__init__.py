"""Speed, memory and quality against other tools."""
