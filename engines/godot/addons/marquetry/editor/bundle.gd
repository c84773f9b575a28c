@tool
extends RefCounted
## Reads a .marq file: a zip of a manifest and its images.

const Manifest := preload("manifest.gd")

const MANIFEST := "atlas.json"

var manifest: Dictionary
## For each page, its images by the name of their map.
var pages: Array[Dictionary] = []

var _zip := ZIPReader.new()


## Returns what is wrong with the file, or an empty string.
func read(path: String) -> String:
	if _zip.open(path) != OK:
		return "it is not a zip file, or it is cut short"
	var fault := _read_manifest()
	if fault:
		return fault
	for page: Dictionary in manifest.get("pages", []):
		fault = _read_page(page)
		if fault:
			return fault
	return ""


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


func _read_page(page: Dictionary) -> String:
	var images: Dictionary[StringName, Image] = {}
	for map: String in page.images:
		var file := str(page.images[map])
		if not _zip.file_exists(file):
			return "the image %s is missing" % file
		var image := Image.new()
		var decoders := {"png": image.load_png_from_buffer, "webp": image.load_webp_from_buffer}
		if not decoders.has(file.get_extension()):
			return "the image %s is neither PNG nor WebP" % file
		var decode: Callable = decoders[file.get_extension()]
		if decode.call(_zip.read_file(file)) != OK:
			return "the image %s is damaged" % file
		if image.get_size() != Vector2i(page["size"][0], page["size"][1]):
			return "the image %s is not of its page's size" % file
		images[map] = image
	pages.append(images)
	return ""
