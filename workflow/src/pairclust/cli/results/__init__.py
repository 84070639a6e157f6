"""What ``pairclust cluster`` writes, prints and draws."""
