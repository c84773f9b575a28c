@tool
extends EditorPlugin
## Registers the importer. A running game needs nothing from this folder.

const Importer := preload("importer.gd")

var _importer: Importer


func _enter_tree() -> void:
	_importer = Importer.new()
	add_import_plugin(_importer)
	var files := EditorInterface.get_resource_filesystem()
	files.sources_changed.connect(_reimport_outdated.unbind(1), CONNECT_ONE_SHOT)


func _exit_tree() -> void:
	remove_import_plugin(_importer)
	_importer = null


# Godot compares an importer's version only for files that have changed. Without this, an updated
# add-on would draw from what an earlier one had imported.
func _reimport_outdated() -> void:
	var files := EditorInterface.get_resource_filesystem()
	var outdated := _outdated_in(files.get_filesystem())
	if outdated:
		files.reimport_files(outdated)


func _outdated_in(folder: EditorFileSystemDirectory) -> PackedStringArray:
	var outdated := PackedStringArray()
	for index in folder.get_subdir_count():
		outdated.append_array(_outdated_in(folder.get_subdir(index)))
	for index in folder.get_file_count():
		var path := folder.get_file_path(index)
		var record := ConfigFile.new()
		if path.get_extension().to_lower() != "marq" or record.load(path + ".import") != OK:
			continue
		var is_ours: bool = record.get_value("remap", "importer", "") == Importer.NAME
		if is_ours and record.get_value("remap", "importer_version", 0) < Importer.VERSION:
			outdated.append(path)
	return outdated
