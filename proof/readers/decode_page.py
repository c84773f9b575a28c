"""Decodes a page with other code than ours, from standard input to RGBA bytes on standard output.

With no arguments the input is a file that Pillow knows. With `FORMAT WIDTH HEIGHT` it is the bare
blocks of one level. For `astc`, the width and height of a block follow.
"""

import io
import sys

import texture2ddecoder
from PIL import Image

data = sys.stdin.buffer.read()
image: Image.Image
if sys.argv[1:]:
    width, height, *block = map(int, sys.argv[2:])
    decode = getattr(texture2ddecoder, f"decode_{sys.argv[1]}")
    pixels = decode(data, width, height, *block)
    image = Image.frombytes("RGBA", (width, height), pixels, "raw", "BGRA")
else:
    image = Image.open(io.BytesIO(data))
sys.stdout.buffer.write(image.convert("RGBA").tobytes())
