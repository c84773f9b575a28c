@tool
extends RefCounted
## Turns stored maps into textures, as the import options ask.

enum Mode { AS_PACKED, LOSSLESS, LOSSY, VRAM_COMPRESSED, BASIS_UNIVERSAL }
enum Mipmaps { AS_PACKED, NONE, ALL }

const Bundle := preload("bundle.gd")
const Encodings := preload("encodings.gd")
const Portable := preload("portable.gd")

## Godot's compressors all work on blocks of this side.
const BLOCK := 4

var mode: Mode
var mipmaps: Mipmaps
var lossy_quality: float
## Whether BC1 has to be decoded, since Godot would sample it without its alpha.
var decodes_bc1 := false


## Returns a map's texture for the devices with a feature tag, or null if Godot lacks a compressor.
func make(stored: Bundle.Stored, feature: String) -> Texture2D:
	if stored.encoding in Encodings.BASIS:
		return Portable.from_basis(stored.file, stored.size)
	if stored.image:
		return _from_plain(stored, feature)
	if feature in Encodings.DECODED_FOR or stored.encoding == "bc1" and decodes_bc1:
		return _encode(_decoded(stored), PortableCompressedTexture2D.COMPRESSION_MODE_LOSSLESS)
	var image := _with_chain(stored) if _has_levels(stored.mips) else stored.level_image(0)
	return Portable.from_blocks(image)


## The last mip level that may be sampled, or -1 if that is the last that the texture has.
func last_level(kind: String, mips: int) -> int:
	var stops := mipmaps == Mipmaps.AS_PACKED or kind in Encodings.BASIS
	return mips if stops and mips > 0 else -1


func _has_levels(mips: int) -> bool:
	return mipmaps == Mipmaps.ALL or mipmaps == Mipmaps.AS_PACKED and mips > 0


func _from_plain(stored: Bundle.Stored, feature: String) -> Texture2D:
	var image := stored.image
	var is_normal := stored.map == "normal"
	image.convert(Image.FORMAT_RGBA8)
	if mode in [Mode.VRAM_COMPRESSED, Mode.BASIS_UNIVERSAL]:
		_pad_to_blocks(image)
	if _has_levels(stored.mips):
		image.generate_mipmaps(is_normal)

	if mode == Mode.VRAM_COMPRESSED:
		var source := Image.COMPRESS_SOURCE_NORMAL if is_normal else Image.COMPRESS_SOURCE_SRGB
		image.compress(Encodings.COMPRESSORS[feature], source)
		return Portable.from_blocks(image) if image.is_compressed() else null
	if mode == Mode.BASIS_UNIVERSAL:
		return _encode(
			image, PortableCompressedTexture2D.COMPRESSION_MODE_BASIS_UNIVERSAL, is_normal
		)
	# Lossy WebP halves the resolution of colour, which ruins normals and other data.
	if mode == Mode.LOSSY and stored.map in ["color", "emission"]:
		return _encode(image, PortableCompressedTexture2D.COMPRESSION_MODE_LOSSY)
	if stored.encoding == "webp":
		return Portable.from_webp(stored.file, image)
	return _encode(image, PortableCompressedTexture2D.COMPRESSION_MODE_LOSSLESS)


func _encode(
	image: Image, how: PortableCompressedTexture2D.CompressionMode, is_normal := false
) -> Texture2D:
	var texture := Portable.empty()
	texture.create_from_image(image, how, is_normal, lossy_quality)
	return texture if texture.get_width() > 0 else null


func _decoded(stored: Bundle.Stored) -> Image:
	if not _has_levels(stored.mips):
		return stored.decoded_level(0)
	var data := PackedByteArray()
	for level in stored.mips:
		data.append_array(stored.decoded_level(level).get_data())
	var rest := stored.decoded_level(stored.mips)
	rest.generate_mipmaps()
	data.append_array(rest.get_data())
	return Image.create_from_data(stored.size.x, stored.size.y, true, Image.FORMAT_RGBA8, data)


# Left to itself, Godot stretches an image to whole blocks, which blurs it.
static func _pad_to_blocks(image: Image) -> void:
	var size := image.get_size()
	var padded := Vector2i((Vector2(size) / BLOCK).ceil()) * BLOCK
	image.crop(padded.x, padded.y)
	var column := image.get_region(Rect2i(size.x - 1, 0, 1, size.y))
	for x in range(size.x, padded.x):
		image.blit_rect(column, Rect2i(0, 0, 1, size.y), Vector2i(x, 0))
	var row := image.get_region(Rect2i(0, size.y - 1, padded.x, 1))
	for y in range(size.y, padded.y):
		image.blit_rect(row, Rect2i(0, 0, padded.x, 1), Vector2i(0, y))


# The stored levels, untouched, and then the rest of the chain, which Godot insists on.
static func _with_chain(stored: Bundle.Stored) -> Image:
	var format := Encodings.FORMATS[stored.encoding]
	var rest := stored.decoded_level(stored.mips)
	rest.generate_mipmaps()
	var channels: Image.UsedChannels = (
		{
			"bc1": Image.USED_CHANNELS_RGB,
			"bc5": Image.USED_CHANNELS_RG,
			"eac_rg": Image.USED_CHANNELS_RG
		}
		. get(stored.encoding, Image.USED_CHANNELS_RGBA)
	)
	var block := Image.ASTC_FORMAT_8x8 if format == Image.FORMAT_ASTC_8x8 else Image.ASTC_FORMAT_4x4
	var compressor := Encodings.COMPRESSORS[Encodings.FEATURES[stored.encoding]]
	rest.compress_from_channels(compressor, channels, block)

	var data := PackedByteArray()
	for level in stored.levels:
		data.append_array(level)
	if rest.get_format() == format:
		data.append_array(rest.get_data().slice(stored.levels[-1].size()))
	# A build of Godot that lacks the compressor leaves those levels empty.
	data.resize(Image.create_empty(stored.size.x, stored.size.y, true, format).get_data_size())
	return Image.create_from_data(stored.size.x, stored.size.y, true, format, data)
