extends "errand.gd"
## Lists all that a game can measure in each atlas: its sprites, and its frames' boxes and points.


func _answer(paths: Variant) -> Variant:
	return paths.map(func(path: String) -> Dictionary: return _measure(load("res://" + path)))


func _measure(atlas: MarquetryAtlas) -> Dictionary:
	var measures := {"sprites": [], "boxes": [], "points": []}
	for sprite: MarquetrySprite in atlas.sprites.values():
		measures.sprites.append(str(sprite.size, sprite.pivot, sprite.borders))
	var node := MarquetrySprite2D.new()
	node.atlas = atlas
	node.flip_h = true
	for clip in atlas.clips:
		node.play(clip, MarquetryPlayer.Switch.NOW)
		for frame in atlas.clips[clip].frames:
			measures.boxes.append_array(node.get_boxes().map(var_to_str))
			measures.points.append_array(node.get_points().map(var_to_str))
			node.advance(frame.ms / 1000.0)
	node.free()
	return measures
