extends SceneTree
## Reads a request from the file that the first argument names, and answers into the second.


func _initialize() -> void:
	var paths := OS.get_cmdline_user_args()
	await process_frame
	@warning_ignore("redundant_await")
	var answer: Variant = await _answer(JSON.parse_string(FileAccess.get_file_as_string(paths[0])))
	FileAccess.open(paths[1], FileAccess.WRITE).store_string(JSON.stringify(answer, "", true, true))
	quit()


func _answer(_request: Variant) -> Variant:
	return null


func _listed(boxes: Array[Dictionary], offset := Vector2.ZERO) -> Array:
	var listed := []
	for box in boxes:
		var at: Vector2 = box.rect.position + offset
		listed.append([box.name, [at.x, at.y, box.rect.size.x, box.rect.size.y]])
	return listed
