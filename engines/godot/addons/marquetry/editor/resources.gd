@tool
extends RefCounted
## Builds the resources that a sound manifest describes.

const Geometry := preload("geometry.gd")
const HitMask := preload("hit_mask.gd")
const Manifest := preload("manifest.gd")


static func atlas(manifest: Dictionary, pages: Array[Dictionary]) -> MarquetryAtlas:
	var result := MarquetryAtlas.new()
	result.premultiplied = manifest.get("alpha", "straight") == "premultiplied"
	for images in pages:
		result.pages.append(_textures(images))
	for sprite: Dictionary in manifest.get("sprites", []):
		result.sprites[sprite.name] = _sprite(sprite, manifest.get("pages", []))
	for animation: Dictionary in manifest.get("animations", []):
		result.clips[animation.name] = _clip(animation)
	return result


static func _textures(images: Dictionary) -> Dictionary[StringName, Texture2D]:
	var textures: Dictionary[StringName, Texture2D] = {}
	for map: StringName in images:
		var texture := PortableCompressedTexture2D.new()
		# The buffer is what gets saved.
		texture.keep_compressed_buffer = true
		texture.create_from_image(images[map], texture.COMPRESSION_MODE_LOSSLESS)
		textures[map] = texture
	var lit := CanvasTexture.new()
	lit.diffuse_texture = textures[&"color"]
	lit.normal_texture = textures.get(&"normal")
	lit.specular_texture = textures.get(&"specular")
	textures[&"color"] = lit
	return textures


static func _sprite(data: Dictionary, pages: Array) -> MarquetrySprite:
	var sprite := MarquetrySprite.new()
	sprite.resource_name = data.name
	sprite.size = Manifest.vector(data["size"])
	if data.has("pivot"):
		sprite.pivot = Manifest.vector(data.pivot)
	else:
		sprite.flip_center = sprite.size / 2.0
	if data.has("borders"):
		var borders: Dictionary = data.borders
		sprite.borders = Vector4i(borders.left, borders.top, borders.right, borders.bottom)
	sprite.meshes = Geometry.meshes(data.get("pieces", []), sprite.pivot, pages)
	sprite._run_ends = HitMask.run_ends(data.get("hit_mask", ""))
	return sprite


static func _clip(data: Dictionary) -> MarquetryClip:
	var clip := MarquetryClip.new()
	clip.resource_name = data.name
	clip.direction = MarquetryClip.Direction[data.get("direction", "forward").to_upper()]
	clip.repeat = data.get("repeat", 0)
	clip.frames.assign(data.get("frames", []).map(_frame))
	return clip


static func _frame(data: Dictionary) -> MarquetryFrame:
	var frame := MarquetryFrame.new()
	frame.sprite = data.sprite
	frame.ms = data.ms
	for event: Dictionary in data.get("events", []):
		frame.events.append({"name": StringName(event.name), "argument": event.get("argument", "")})
	for box: Dictionary in data.get("boxes", []):
		frame.boxes.append({"name": StringName(box.name), "rect": Manifest.rect(box.rect)})
	for point: Dictionary in data.get("points", []):
		frame.points.append({"name": StringName(point.name), "at": Manifest.vector(point.at)})
	return frame
