"""Queries on people and servers: names, settings, moderation and privacy."""
