"""Getting screens to Discord, and keeping them current whatever fails."""
