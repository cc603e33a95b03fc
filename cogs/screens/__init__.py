"""A table or a result goes in; a message comes out. Nothing here calls Discord."""
