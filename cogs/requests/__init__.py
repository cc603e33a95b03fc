"""Receiving a command or a click, and making sure that it is answered."""
