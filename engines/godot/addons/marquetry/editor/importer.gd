@tool
extends EditorImportPlugin
## Imports a .marq file as a [MarquetryAtlas].

const Conversion := preload("conversion.gd")
const Textures := preload("textures.gd")

const NAME := "marquetry.atlas"
## Raise it when what is imported changes, and every atlas is imported again.
const VERSION := 1


func _get_importer_name() -> String:
	return NAME


func _get_visible_name() -> String:
	return "Marquetry Atlas"


func _get_recognized_extensions() -> PackedStringArray:
	return ["marq"]


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "Resource"


func _get_format_version() -> int:
	return VERSION


func _get_preset_count() -> int:
	return 0


func _get_import_options(_path: String, _preset_index: int) -> Array[Dictionary]:
	return [
		{
			"name": "compress/mode",
			"default_value": Textures.Mode.AS_PACKED,
			"property_hint": PROPERTY_HINT_ENUM,
			"hint_string": "As Packed,Lossless,Lossy,VRAM Compressed,Basis Universal",
			"usage": PROPERTY_USAGE_DEFAULT | PROPERTY_USAGE_UPDATE_ALL_IF_MODIFIED,
		},
		{"name": "compress/high_quality", "default_value": false},
		{
			"name": "compress/lossy_quality",
			"default_value": 0.7,
			"property_hint": PROPERTY_HINT_RANGE,
			"hint_string": "0,1,0.01",
		},
		{
			"name": "mipmaps/generate",
			"default_value": Textures.Mipmaps.AS_PACKED,
			"property_hint": PROPERTY_HINT_ENUM,
			"hint_string": "As Packed,None,All",
		},
	]


func _get_option_visibility(_path: String, option: StringName, options: Dictionary) -> bool:
	match option:
		&"compress/high_quality":
			return options.get("compress/mode") == Textures.Mode.VRAM_COMPRESSED
		&"compress/lossy_quality":
			return options.get("compress/mode") == Textures.Mode.LOSSY
	return true


func _import(
	source_file: String,
	save_path: String,
	options: Dictionary,
	platform_variants: Array[String],
	_gen_files: Array[String]
) -> Error:
	var conversion := Conversion.new(source_file, options)
	if conversion.fault:
		push_error("Marquetry cannot import %s: %s." % [source_file, conversion.fault])
		return ERR_FILE_CORRUPT
	for warning in conversion.warnings:
		push_warning("Marquetry, importing %s: %s." % [source_file, warning])
	for feature in conversion.atlases:
		var stem := save_path
		if conversion.atlases.size() > 1:
			stem += "." + feature
			platform_variants.append(feature)
		var path := "%s.%s" % [stem, _get_save_extension()]
		var error := ResourceSaver.save(
			conversion.atlases[feature], path, ResourceSaver.FLAG_COMPRESS
		)
		if error:
			return error
	return OK
