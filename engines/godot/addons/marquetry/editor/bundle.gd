@tool
extends RefCounted
## Reads a .marq file: a zip of a manifest and its images.

const BlockFile := preload("block_file.gd")
const Encodings := preload("encodings.gd")
const Manifest := preload("manifest.gd")

const MANIFEST := "atlas.json"


## One map of one page, in one encoding.
class Stored:
	var map: String
	var encoding: String
	var file: PackedByteArray
	var size: Vector2i
	## How many levels below the page keep its sprites apart.
	var mips: int
	## The pixels of a plain image.
	var image: Image
	## The levels of a block format.
	var levels: Array[PackedByteArray]

	func level_image(level: int) -> Image:
		var format := Encodings.FORMATS[encoding]
		return Image.create_from_data(
			size.x >> level, size.y >> level, false, format, levels[level]
		)

	func decoded_level(level: int) -> Image:
		var decoded := level_image(level)
		decoded.decompress()
		decoded.convert(Image.FORMAT_RGBA8)
		return decoded


var manifest: Dictionary
## The encoding of the colour map in each set of images: the main one, then the alternatives.
var kinds: Array[String] = []
## What is wrong with the file, or an empty string.
var fault := ""

var _zip := ZIPReader.new()


func _init(path: String) -> void:
	fault = "it is not a zip file, or it is cut short" if _zip.open(path) else _read_manifest()
	if not fault and pages():
		for files: Dictionary in Manifest.image_sets(pages()[0]):
			kinds.append(Encodings.of(files, "color"))


func pages() -> Array:
	return manifest.get("pages", [])


## Returns a map of a page from one set of images. If it cannot, it sets [member fault].
func read(page: Dictionary, kind: int, map: String) -> Stored:
	var files: Dictionary = Manifest.image_sets(page)[kind]
	var name := str(files.images[map])
	var stored := Stored.new()
	stored.map = map
	stored.encoding = Encodings.of(files, map)
	stored.size = Manifest.vector(page["size"])
	stored.mips = page.get("mips", 0)
	var found := "is missing"
	if _zip.file_exists(name):
		stored.file = _zip.read_file(name)
		found = _decode(stored)
	if found:
		fault = "the image %s %s" % [name, found]
	return null if found else stored


## Whether any sprite in the BC1 set has a clear texel, or one beside it that filtering reads.
func bc1_is_clear() -> bool:
	if "bc1" not in kinds:
		return false
	var images: Array[Image] = []
	for page: Dictionary in pages():
		var stored := read(page, kinds.find("bc1"), "color")
		if stored == null:
			return true
		images.append(stored.decoded_level(0))
	for sprite: Dictionary in manifest.get("sprites", []):
		for piece: Dictionary in sprite.get("pieces", []):
			var image := images[piece.page]
			var reach := Rect2i(Manifest.rect(piece.texels).grow(1))
			reach = reach.intersection(Rect2i(Vector2i.ZERO, image.get_size()))
			if image.get_region(reach).detect_alpha() != Image.ALPHA_NONE:
				return true
	return false


func _read_manifest() -> String:
	if not _zip.file_exists(MANIFEST):
		return "it holds no %s" % MANIFEST
	var json := JSON.new()
	if json.parse(_zip.read_file(MANIFEST).get_string_from_utf8()) != OK:
		return "%s is not JSON (%s)" % [MANIFEST, json.get_error_message()]
	if json.data is not Dictionary:
		return "%s is not a Marquetry manifest" % MANIFEST
	manifest = json.data
	return Manifest.fault(manifest)


static func _decode(stored: Stored) -> String:
	if stored.encoding in Encodings.PLAIN:
		return _decode_plain(stored)
	var sound: bool
	if stored.encoding in Encodings.BASIS:
		sound = BlockFile.is_basis(stored.file, stored.encoding, stored.size, stored.mips)
	elif Encodings.FORMATS.has(stored.encoding):
		stored.levels = BlockFile.levels(stored.file, stored.encoding, stored.size, stored.mips)
		sound = not stored.levels.is_empty()
	else:
		return "is in %s, for which Godot has no format" % stored.encoding
	return "" if sound else "is damaged, or lacks its page's size or mip levels"


static func _decode_plain(stored: Stored) -> String:
	var image := Image.new()
	var decoders := {"jpeg": image.load_jpg_from_buffer, "webp": image.load_webp_from_buffer}
	var decode: Callable = decoders.get(stored.encoding, image.load_png_from_buffer)
	if decode.call(stored.file) != OK:
		return "is damaged"
	if image.get_size() != stored.size:
		return "is not of its page's size"
	stored.image = image
	return ""
