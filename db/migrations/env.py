"""Alembic's entry point. `db.storage.migrate` supplies the connection and owns its transaction."""

from alembic import context

from db.models import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
