"""Pictures of faces: descriptors, alignment and sampling."""
