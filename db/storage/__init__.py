"""Opening, checking, locking, migrating and copying the database itself."""
