@tool
extends EditorImportPlugin
## Imports a .marq file as a [MarquetryAtlas].

const Bundle := preload("bundle.gd")
const Resources := preload("resources.gd")


func _get_importer_name() -> String:
	return "marquetry.atlas"


func _get_visible_name() -> String:
	return "Marquetry Atlas"


func _get_recognized_extensions() -> PackedStringArray:
	return ["marq"]


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "Resource"


func _get_preset_count() -> int:
	return 0


func _get_import_options(_path: String, _preset_index: int) -> Array[Dictionary]:
	return []


func _import(
	source_file: String,
	save_path: String,
	_options: Dictionary,
	_platform_variants: Array[String],
	_gen_files: Array[String]
) -> Error:
	var bundle := Bundle.new()
	var fault := bundle.read(source_file)
	if fault:
		push_error("Marquetry cannot import %s: %s." % [source_file, fault])
		return ERR_FILE_CORRUPT
	var atlas := Resources.atlas(bundle.manifest, bundle.pages)
	var path := "%s.%s" % [save_path, _get_save_extension()]
	return ResourceSaver.save(atlas, path, ResourceSaver.FLAG_COMPRESS)
