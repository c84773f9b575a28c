extends "errand.gd"
## Answers with what was saved of each texture on the first page of each atlas.


func _answer(paths: Variant) -> Variant:
	PortableCompressedTexture2D.set_keep_all_compressed_buffers(true)
	var atlases := {}
	for path: String in paths:
		var page: Dictionary = load("res://" + path).pages[0]
		atlases[path] = {}
		for map: StringName in page:
			var texture: Texture2D = page[map].diffuse_texture if map == &"color" else page[map]
			var data: PackedByteArray = texture.get(&"_data")
			atlases[path][map] = Marshalls.raw_to_base64(data)
	return atlases
