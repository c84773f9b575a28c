@tool
extends RefCounted
## One import: turns a bundle into an atlas for each kind of device.

const Bundle := preload("bundle.gd")
const Encodings := preload("encodings.gd")
const Resources := preload("resources.gd")
const Textures := preload("textures.gd")

## The atlas for each feature tag, the best first. A lone one serves every device.
var atlases: Dictionary[String, MarquetryAtlas] = {}
## Why there is no atlas, or an empty string.
var fault := ""
var warnings: Array[String] = []

var _bundle: Bundle
var _textures := Textures.new()


func _init(path: String, options: Dictionary) -> void:
	_textures.mode = options["compress/mode"]
	_textures.lossy_quality = options["compress/lossy_quality"]
	_textures.mipmaps = options["mipmaps/generate"]
	_bundle = Bundle.new(path)
	fault = _bundle.fault
	if fault:
		return
	if _bundle.kinds.is_empty():
		atlases[""] = Resources.atlas(_bundle.manifest, [], -1)
		return
	var packed := _textures.mode == Textures.Mode.AS_PACKED
	var variants := _as_packed() if packed else _recompressed(options["compress/high_quality"])
	for feature in variants:
		if not fault:
			_add_atlas(feature, variants[feature])


func _as_packed() -> Dictionary[String, int]:
	_textures.decodes_bc1 = _bundle.bc1_is_clear()
	var variants := Encodings.variants(_bundle.kinds, _textures.decodes_bc1)
	fault = _bundle.fault
	if variants.is_empty():
		fault = (
			"its pages are in %s, for which this Godot has no format. " % ", ".join(_bundle.kinds)
			+ "Add astc-4x4, astc-8x8, etc2, bc7 or png to --texture"
		)
	elif _textures.decodes_bc1 and _bundle.kinds.find("bc1") in variants.values():
		warnings.append(
			"Godot draws BC1 without its alpha, so the pages are decoded. Pack them as bc7 or bc3"
		)
	return variants


func _recompressed(high_quality: bool) -> Dictionary[String, int]:
	var plain := Encodings.first(_bundle.kinds, Encodings.PLAIN)
	if plain < 0:
		fault = (
			(
				"its pages are in %s, and Godot compresses only plain images. "
				% ", ".join(_bundle.kinds)
			)
			+ "Set Compress > Mode to As Packed, or add png to --texture"
		)
		return {}
	var in_blocks := (
		_textures.mode in [Textures.Mode.VRAM_COMPRESSED, Textures.Mode.BASIS_UNIVERSAL]
	)
	if in_blocks and _bundle.kinds.all(func(kind: String) -> bool: return kind in Encodings.PLAIN):
		warnings.append(
			(
				"it was not laid out in blocks, so compressing it may show seams or mix sprites. "
				+ "Pack it with --texture png,bc7"
			)
		)
	if _textures.mode != Textures.Mode.VRAM_COMPRESSED:
		return {"": plain}
	# Both are made whatever the project's settings say, as changing those imports no atlas again.
	if high_quality:
		return {"bptc": plain, "astc": plain}
	return {"s3tc": plain, "etc2": plain}


func _add_atlas(feature: String, kind: int) -> void:
	var pages: Array[Dictionary] = []
	for page: Dictionary in _bundle.pages():
		var textures: Dictionary[StringName, Texture2D] = {}
		for map: String in page.images:
			var stored := _bundle.read(page, kind, map)
			if stored == null:
				fault = _bundle.fault
				return
			textures[map] = _textures.make(stored, feature)
			if textures[map] == null:
				fault = "this Godot cannot compress its pages so. Choose another Compress > Mode"
				return
		pages.append(textures)
	var mips: int = (
		_bundle.pages().map(func(page: Dictionary) -> int: return page.get("mips", 0)).min()
	)
	var last_level := _textures.last_level(_bundle.kinds[kind], mips)
	atlases[feature] = Resources.atlas(_bundle.manifest, pages, last_level)
