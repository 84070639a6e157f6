"""From a video to its people."""
