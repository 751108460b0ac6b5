"""Keeping a site alive: its health, its backups, and clearing away what it no longer needs."""
