"""Checks the add-on and the plain export in real Godot. Run it with `engines/godot/check`."""
