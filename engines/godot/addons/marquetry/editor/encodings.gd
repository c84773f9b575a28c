@tool
extends RefCounted
## What Godot can do with each encoding of a page, and which one each platform gets.

const PLAIN: Array[String] = ["png", "png8", "webp", "jpeg"]
const BASIS: Array[String] = ["uastc", "etc1s"]
## Godot's format for each of the block formats that it has.
const FORMATS: Dictionary[String, Image.Format] = {
	"bc1": Image.FORMAT_DXT1,
	"bc3": Image.FORMAT_DXT5,
	"bc5": Image.FORMAT_RGTC_RG,
	"bc7": Image.FORMAT_BPTC_RGBA,
	"etc2": Image.FORMAT_ETC2_RGBA8,
	"eac_rg": Image.FORMAT_ETC2_RG11,
	"astc-4x4": Image.FORMAT_ASTC_4x4,
	"astc-8x8": Image.FORMAT_ASTC_8x8,
}
## The feature tag of the devices that sample each of them.
const FEATURES: Dictionary[String, String] = {
	"bc1": "s3tc",
	"bc3": "s3tc",
	"bc5": "s3tc",
	"bc7": "bptc",
	"etc2": "etc2",
	"eac_rg": "etc2",
	"astc-4x4": "astc",
	"astc-8x8": "astc",
}
## The tags under which blocks for phones are decoded on import. Godot could do that as it loads
## them, but its ASTC decoder fails on mip levels unless the sides are powers of two.
const DECODED_FOR: Array[String] = ["pc", "web"]
const COMPRESSORS: Dictionary[String, Image.CompressMode] = {
	"s3tc": Image.COMPRESS_S3TC,
	"bptc": Image.COMPRESS_BPTC,
	"etc2": Image.COMPRESS_ETC2,
	"astc": Image.COMPRESS_ASTC,
}


## The encoding of a map in a page or in one of its alternatives.
static func of(files: Dictionary, map: String) -> String:
	var lossless := "webp" if str(files.images[map]).get_extension() == "webp" else "png"
	return str(files.get("encodings", {}).get(map, lossless))


static func block_side(encoding: String) -> int:
	return 8 if encoding == "astc-8x8" else 4


static func block_bytes(encoding: String) -> int:
	return 8 if encoding == "bc1" else 16


## The index of the first of the kinds that is among the wanted ones, or -1.
static func first(kinds: Array[String], wanted: Array) -> int:
	return kinds.find_custom(func(kind: String) -> bool: return kind in wanted)


## Returns the index of the kind to load under each feature tag, the best first. Godot exports the
## tags that a preset has, and loads the first that the device has. It is empty if none can be read.
## A [param bc1_is_clear] atlas has to be decoded, since Godot samples BC1 without its alpha.
static func variants(kinds: Array[String], bc1_is_clear: bool) -> Dictionary[String, int]:
	var chosen: Dictionary[String, int] = {}
	for index in kinds.size():
		if FEATURES.has(kinds[index]) and not (kinds[index] == "bc1" and bc1_is_clear):
			chosen.get_or_add(FEATURES[kinds[index]], index)

	var portable := first(kinds, BASIS) if _transcodes_ktx2() else -1
	if portable < 0:
		portable = first(kinds, PLAIN)
	var desktops := chosen.has("s3tc") or chosen.has("bptc")
	var phones := chosen.has("etc2") or chosen.has("astc")
	if desktops and phones:
		# Only a preset for the web may have no block format, so no other needs to carry more.
		if portable >= 0:
			chosen["web"] = portable
		return chosen

	if portable < 0 and phones:
		for feature in DECODED_FOR:
			chosen[feature] = chosen.values()[0]
		return chosen

	if portable < 0 and desktops:
		# Godot decodes blocks as it loads them, where the device cannot sample them.
		portable = chosen.values()[-1]
		chosen.erase(chosen.keys()[-1])
	if portable < 0:
		portable = kinds.find("bc1")
	if portable >= 0:
		# Every export and every device has the tag of the engine's precision.
		chosen["double" if OS.has_feature("double") else "single"] = portable
	return chosen


# Godot's own Basis textures are KTX2 files from the release that added this method, 4.5.
static func _transcodes_ktx2() -> bool:
	return ClassDB.class_has_method(&"PortableCompressedTexture2D", &"set_basisu_compressor_params")
