"""From a film to tracks: decoding, shots, detection and tracking."""
