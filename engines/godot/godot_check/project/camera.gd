extends "errand.gd"
## Draws each shot in a viewport of its own, and answers with the pictures' files.


func _answer(shots: Variant) -> Variant:
	var viewports: Array = shots.map(_stage)
	await process_frame
	await RenderingServer.frame_post_draw
	var files := []
	for index in viewports.size():
		var viewport: SubViewport = viewports[index]
		var image := _hits(viewport) if shots[index].hits else viewport.get_texture().get_image()
		files.append(OS.get_cmdline_user_args()[1].get_base_dir().path_join("shot-%d.png" % index))
		image.save_png(files[-1])
	return files


func _stage(shot: Dictionary) -> SubViewport:
	var viewport := SubViewport.new()
	viewport.size = _vector(shot["size"])
	viewport.disable_3d = true
	viewport.transparent_bg = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	viewport.canvas_item_default_texture_filter = (
		Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	)
	viewport.add_child(_subject(shot))
	if shot.backdrop:
		var backdrop := ColorRect.new()
		backdrop.color = Color.from_rgba8(shot.backdrop[0], shot.backdrop[1], shot.backdrop[2])
		backdrop.size = viewport.size
		backdrop.z_index = -1
		viewport.add_child(backdrop)
	if shot.light:
		viewport.add_child(_light(_vector(shot.light)))
	root.add_child(viewport)
	return viewport


func _subject(shot: Dictionary) -> Node2D:
	var resource := load("res://" + shot.resource)
	var node: Node2D
	if resource is MarquetryAtlas:
		node = MarquetrySprite2D.new()
		node.atlas = resource
	else:
		node = Sprite2D.new()
		node.texture = resource
		node.centered = false
	node.position = _vector(shot.position)
	node.modulate.a = shot.opacity
	for property: String in shot.properties:
		var value: Variant = shot.properties[property]
		node.set(property, _vector(value) if value is Array else value)
	return node


## A light of even strength, so that only normals make one side brighter.
func _light(position: Vector2) -> PointLight2D:
	var white := Image.create_empty(1, 1, false, Image.FORMAT_RGBA8)
	white.fill(Color.WHITE)
	var light := PointLight2D.new()
	light.texture = ImageTexture.create_from_image(white)
	light.texture_scale = 1000.0
	light.position = position
	light.height = 20.0
	return light


func _hits(viewport: SubViewport) -> Image:
	var node: MarquetrySprite2D = viewport.get_child(0)
	var image := Image.create_empty(viewport.size.x, viewport.size.y, false, Image.FORMAT_L8)
	for y in viewport.size.y:
		for x in viewport.size.x:
			if node.hit_test(node.to_local(Vector2(x + 0.5, y + 0.5))):
				image.set_pixel(x, y, Color.WHITE)
	return image


func _vector(numbers: Array) -> Vector2:
	return Vector2(numbers[0], numbers[1])
