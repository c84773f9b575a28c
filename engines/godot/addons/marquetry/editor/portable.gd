@tool
extends RefCounted
## Makes textures that are saved inside the atlas, from data that is already compressed.
##
## [method PortableCompressedTexture2D.create_from_image] would compress it again, so this writes
## what that class saves: its mode, the kind of data, the format, levels, width and height.

const HEADER := 20
const IMAGE_DATA := 1
const WEBP_DATA := 3
const BASIS_DATA := 4
## Tells the transcoder that a KTX2 file follows, and to keep all four channels.
const RGBA_IN_KTX2 := 0x8000_0002


static func empty() -> PortableCompressedTexture2D:
	var texture := PortableCompressedTexture2D.new()
	# The buffer is what gets saved.
	texture.keep_compressed_buffer = true
	return texture


static func from_blocks(image: Image) -> PortableCompressedTexture2D:
	# All the modes for blocks load alike, by the image's format.
	var header := _header(
		PortableCompressedTexture2D.COMPRESSION_MODE_S3TC, IMAGE_DATA, image.get_size()
	)
	return _from_data(_describe(header, image) + image.get_data())


## The file is transcoded when the game loads it, to what the device samples.
static func from_basis(file: PackedByteArray, size: Vector2i) -> PortableCompressedTexture2D:
	var header := _header(
		PortableCompressedTexture2D.COMPRESSION_MODE_BASIS_UNIVERSAL, BASIS_DATA, size
	)
	return _from_data(header + _u32(RGBA_IN_KTX2) + file)


## Keeps a WebP file as the first level of the image that was decoded from it.
static func from_webp(file: PackedByteArray, image: Image) -> PortableCompressedTexture2D:
	var data := _describe(
		_header(PortableCompressedTexture2D.COMPRESSION_MODE_LOSSY, WEBP_DATA, image.get_size()),
		image
	)
	data += _u32(file.size()) + file
	var texels := image.get_data()
	var size := image.get_size()
	for level in range(1, image.get_mipmap_count() + 1):
		size = (size / 2).maxi(1)
		var start := image.get_mipmap_offset(level)
		var own := texels.slice(start, start + size.x * size.y * 4)
		var lower := Image.create_from_data(size.x, size.y, false, Image.FORMAT_RGBA8, own)
		var stored := lower.save_webp_to_buffer()
		data += _u32(stored.size()) + stored
	return _from_data(data)


static func _from_data(data: PackedByteArray) -> PortableCompressedTexture2D:
	var texture := empty()
	texture.set(&"_data", data)
	return texture


static func _header(mode: int, kind: int, size: Vector2i) -> PackedByteArray:
	var header := PackedByteArray()
	header.resize(HEADER)
	header.encode_u16(0, mode)
	header.encode_u16(2, kind)
	header.encode_u32(12, size.x)
	header.encode_u32(16, size.y)
	return header


static func _describe(header: PackedByteArray, image: Image) -> PackedByteArray:
	header.encode_u32(4, image.get_format())
	header.encode_u32(8, image.get_mipmap_count() + 1)
	return header


static func _u32(value: int) -> PackedByteArray:
	var bytes := PackedByteArray([0, 0, 0, 0])
	bytes.encode_u32(0, value)
	return bytes
