@tool
extends RefCounted
## Takes the mip levels out of a KTX2, KTX or DDS file.
##
## Godot's own loaders want a whole chain of levels, and a page has only those that keep its
## sprites apart.

const Encodings := preload("encodings.gd")

const KTX2 := "ab4b5458203230bb0d0a1a0a"
const KTX := "ab4b5458203131bb0d0a1a0a"
const DDS := "44445320"
const KTX2_HEADER := 80
const KTX2_LEVEL := 24
const KTX_HEADER := 64
const DDS_HEADER := 128
const DX10_HEADER := 20
const ZSTANDARD := 2
## The colour model and the supercompression schemes of each kind of Basis file.
const BASIS := {"etc1s": [163, [1]], "uastc": [166, [0, ZSTANDARD]]}


## Returns the blocks of the page and of the levels below it, or nothing if the file is damaged.
static func levels(
	file: PackedByteArray, encoding: String, size: Vector2i, mips: int
) -> Array[PackedByteArray]:
	var side := Encodings.block_side(encoding)
	var lengths: Array[int] = []
	for level in mips + 1:
		var blocks := (Vector2(size / (1 << level)) / side).ceil()
		lengths.append(int(blocks.x) * int(blocks.y) * Encodings.block_bytes(encoding))

	var found: Array[PackedByteArray] = []
	if _is_ktx2(file, size, mips):
		found = _ktx2_levels(file, lengths)
	elif _starts(file, KTX, KTX_HEADER) and _vector_at(file, 36) == size:
		found = _consecutive(file, KTX_HEADER + file.decode_u32(60), 4, lengths)
	elif _starts(file, DDS, DDS_HEADER) and _vector_at(file, 12) == Vector2i(size.y, size.x):
		var extended := file.slice(84, 88).get_string_from_ascii() == "DX10"
		found = _consecutive(file, DDS_HEADER + (DX10_HEADER if extended else 0), 0, lengths)
	if found.map(func(level: PackedByteArray) -> int: return level.size()) != lengths:
		found.clear()
	return found


## Whether the header is that of such a Basis file. Godot crashes on one that it cannot open.
static func is_basis(file: PackedByteArray, encoding: String, size: Vector2i, mips: int) -> bool:
	if not _is_ktx2(file, size, mips):
		return false
	var format_and_type_size := _vector_at(file, 12)
	var depth_and_layers := _vector_at(file, 28)
	var descriptor := file.decode_u32(48)
	return (
		format_and_type_size == Vector2i(0, 1)
		and depth_and_layers == Vector2i.ZERO
		and file.decode_u32(36) == 1
		and file.decode_u32(44) in BASIS[encoding][1]
		and file.decode_u32(52) in [44, 60]
		and _holds(file, descriptor, file.decode_u32(52))
		and file[descriptor + 12] == BASIS[encoding][0]
	)


static func _is_ktx2(file: PackedByteArray, size: Vector2i, mips: int) -> bool:
	if not _starts(file, KTX2, KTX2_HEADER + KTX2_LEVEL * (mips + 1)):
		return false
	for level in mips + 1:
		var entry := KTX2_HEADER + KTX2_LEVEL * level
		if not _holds(file, file.decode_u64(entry), file.decode_u64(entry + 8)):
			return false
	return _vector_at(file, 20) == size and file.decode_u32(40) == mips + 1


static func _ktx2_levels(file: PackedByteArray, lengths: Array[int]) -> Array[PackedByteArray]:
	var found: Array[PackedByteArray] = []
	for level in lengths.size():
		var entry := KTX2_HEADER + KTX2_LEVEL * level
		var start := file.decode_u64(entry)
		var stored := file.slice(start, start + file.decode_u64(entry + 8))
		if file.decode_u32(44) == ZSTANDARD:
			stored = stored.decompress(lengths[level], FileAccess.COMPRESSION_ZSTD)
		found.append(stored)
	return found


# Levels that follow each other, each after a prefix of so many bytes.
static func _consecutive(
	file: PackedByteArray, start: int, prefix: int, lengths: Array[int]
) -> Array[PackedByteArray]:
	var found: Array[PackedByteArray] = []
	for length in lengths:
		start += prefix
		if _holds(file, start, length):
			found.append(file.slice(start, start + length))
		start += length
	return found


static func _starts(file: PackedByteArray, magic: String, header: int) -> bool:
	return file.size() >= header and file.slice(0, 12).hex_encode().begins_with(magic)


static func _holds(file: PackedByteArray, start: int, length: int) -> bool:
	return start > 0 and length > 0 and length <= file.size() - start


static func _vector_at(file: PackedByteArray, offset: int) -> Vector2i:
	return Vector2i(file.decode_u32(offset), file.decode_u32(offset + 4))
