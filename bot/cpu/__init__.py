"""CPU players and coaching. A seat's view goes in; a move or advice comes out."""
