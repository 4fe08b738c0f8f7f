"""The bundled games. Each is written against `contract`, `dice` and `table` alone, as a plugin would be."""
