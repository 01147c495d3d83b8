"""One module for each ``data_manifests/<family>.toml``.

``read(folder)`` turns the makers' own files into a table with ``id``, ``speaker`` and ``emotion``.
A corpus with audio and a committed table needs it only to rebuild that table. The optional
``annotate(table, folder)`` adds what is not committed.
"""
