"""What every feature's screens are made of: messages, names, cards, and Discord's limits."""
