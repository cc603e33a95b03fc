"""Queries on games, and on their boards, invitations and deadlines; also on the daily deal and on outages."""
