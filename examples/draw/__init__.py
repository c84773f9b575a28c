"""Draws the sample art. From `examples/`, with Pillow installed: `python3 -m draw`."""
