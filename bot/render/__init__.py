"""A position goes in; a PNG comes out. Names stay out of pictures, and no system font is used."""
