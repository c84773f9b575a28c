extends "errand.gd"
## Describes AtlasTexture and SpriteFrames resources.


func _answer(paths: Variant) -> Variant:
	var descriptions := []
	for path: String in paths:
		var resource := load("res://" + path)
		descriptions.append(_clips(resource) if resource is SpriteFrames else _texture(resource))
	return descriptions


func _texture(texture: AtlasTexture) -> Dictionary:
	return {
		"place": str(texture.region, texture.margin),
		"pivot": str(texture.get_meta("pivot", "")),
		"borders": str(texture.get_meta("borders", "")),
	}


func _clips(frames: SpriteFrames) -> Dictionary:
	var clips := {}
	for clip in frames.get_animation_names():
		clips[clip] = {"loops": frames.get_animation_loop(clip), "frames": [], "ms": []}
		for index in frames.get_frame_count(clip):
			var seconds := frames.get_frame_duration(clip, index) / frames.get_animation_speed(clip)
			clips[clip].frames.append(_texture(frames.get_frame_texture(clip, index)).place)
			clips[clip].ms.append(seconds * 1000.0)
	return clips
