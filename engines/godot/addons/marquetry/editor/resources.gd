@tool
extends RefCounted
## Builds the resources that a sound manifest describes.

const Geometry := preload("geometry.gd")
const HitMask := preload("hit_mask.gd")
const Manifest := preload("manifest.gd")

const LEVELS := preload("../levels.gdshader")
const LEVELS_LIT := preload("../levels_lit.gdshader")
const PREMULTIPLIED := preload("../premultiplied.tres")


## [param pages] has each page's textures by the name of their map.
static func atlas(
	manifest: Dictionary, pages: Array[Dictionary], last_level: int
) -> MarquetryAtlas:
	var result := MarquetryAtlas.new()
	result.premultiplied = manifest.get("alpha", "straight") == "premultiplied"
	result.scale = manifest.get("scale", 1.0)
	result.last_level = last_level
	# A texture may have been padded, and is then larger than the manifest says.
	var page_sizes: Array[Vector2] = []
	for textures in pages:
		page_sizes.append(textures[&"color"].get_size())
		result.pages.append(_with_lighting(textures))
		for map: StringName in textures:
			if not result.materials.has(map):
				result.materials[map] = _material(result, map, textures.has(&"normal"))
	for sprite: Dictionary in manifest.get("sprites", []):
		result.sprites[sprite.name] = _sprite(sprite, page_sizes, result.scale)
	for animation: Dictionary in manifest.get("animations", []):
		result.clips[animation.name] = _clip(animation, result.scale)
	return result


static func _with_lighting(textures: Dictionary) -> Dictionary:
	var lit := CanvasTexture.new()
	lit.diffuse_texture = textures[&"color"]
	lit.normal_texture = textures.get(&"normal")
	lit.specular_texture = textures.get(&"specular")
	textures[&"color"] = lit
	return textures


static func _material(owner: MarquetryAtlas, map: StringName, has_normals: bool) -> Material:
	var premultiplied := owner.premultiplied and map != &"normal"
	if owner.last_level < 0:
		return PREMULTIPLIED if premultiplied else null
	var material := ShaderMaterial.new()
	material.shader = LEVELS_LIT if map == &"color" and has_normals else LEVELS
	material.set_shader_parameter(&"last_level", float(owner.last_level))
	material.set_shader_parameter(&"premultiplied", premultiplied)
	return material


static func _sprite(data: Dictionary, page_sizes: Array[Vector2], scale: float) -> MarquetrySprite:
	var sprite := MarquetrySprite.new()
	sprite.resource_name = data.name
	sprite._scale = scale
	sprite._packed_size = Manifest.vector(data["size"])
	var size := Manifest.vector(data["size"]) / scale
	sprite.size = size.round()
	if data.has("pivot"):
		sprite.pivot = Manifest.vector(data.pivot) / scale
	else:
		sprite.flip_center = size / 2.0
	if data.has("borders"):
		var borders: Dictionary = data.borders
		var insets := Vector4(borders.left, borders.top, borders.right, borders.bottom)
		sprite.borders = (insets / scale).round()
	var to_local := _to_source(scale).translated(-sprite.pivot)
	sprite.meshes = Geometry.meshes(data.get("pieces", []), to_local, page_sizes)
	sprite._run_ends = HitMask.run_ends(data.get("hit_mask", ""))
	return sprite


static func _clip(data: Dictionary, scale: float) -> MarquetryClip:
	var clip := MarquetryClip.new()
	clip.resource_name = data.name
	clip.direction = MarquetryClip.Direction[data.get("direction", "forward").to_upper()]
	clip.repeat = data.get("repeat", 0)
	clip.frames.assign(data.get("frames", []).map(_frame.bind(_to_source(scale))))
	return clip


static func _frame(data: Dictionary, to_source: Transform2D) -> MarquetryFrame:
	var frame := MarquetryFrame.new()
	frame.sprite = data.sprite
	frame.ms = data.ms
	for event: Dictionary in data.get("events", []):
		frame.events.append({"name": StringName(event.name), "argument": event.get("argument", "")})
	for box: Dictionary in data.get("boxes", []):
		frame.boxes.append(
			{"name": StringName(box.name), "rect": to_source * Manifest.rect(box.rect)}
		)
	for point: Dictionary in data.get("points", []):
		frame.points.append(
			{"name": StringName(point.name), "at": to_source * Manifest.vector(point.at)}
		)
	return frame


static func _to_source(scale: float) -> Transform2D:
	return Transform2D.IDENTITY.scaled(Vector2.ONE / scale)
