@tool
extends RefCounted
## What the importer may rely on once a manifest has passed.

const HitMask := preload("hit_mask.gd")
const Shape := preload("shape.gd")

const VERSION := 1
const MOST_MIPS := 14
## Fractions that are not exact in binary may overshoot an edge by their rounding.
const SLACK := 1.0 / 256.0

const TEXT := Shape.Leaf.TEXT
const NUMBER := Shape.Leaf.NUMBER
const COUNT := Shape.Leaf.COUNT
const POINT := [NUMBER, NUMBER]
const RECT := [NUMBER, NUMBER, NUMBER, NUMBER]
const PIECE := {
	"page": COUNT,
	"canvas": RECT,
	"texels": RECT,
	"turns?": COUNT,
	"mirrored?": Shape.Leaf.FLAG,
	"mesh?": {"vertices": [POINT], "triangles": [[COUNT, COUNT, COUNT]]},
}
const IMAGES := {"images": {"color": TEXT}, "encodings?": {}}
const PAGE := {
	"size": [COUNT, COUNT],
	"mips?": COUNT,
	"images": {"color": TEXT},
	"encodings?": {},
	"alternatives?": [IMAGES],
}
const SPRITE := {
	"name": TEXT,
	"size": [COUNT, COUNT],
	"pivot?": POINT,
	"borders?": {"left": COUNT, "top": COUNT, "right": COUNT, "bottom": COUNT},
	"pieces?": [PIECE],
	"hit_mask?": TEXT,
}
const FRAME := {
	"sprite": TEXT,
	"ms": COUNT,
	"events?": [{"name": TEXT, "argument?": TEXT}],
	"boxes?": [{"name": TEXT, "rect": RECT}],
	"points?": [{"name": TEXT, "at": POINT}],
}
const ATLAS := {
	"version": COUNT,
	"alpha?": TEXT,
	"scale?": NUMBER,
	"pages?": [PAGE],
	"sprites?": [SPRITE],
	"animations?": [{"name": TEXT, "direction?": TEXT, "repeat?": COUNT, "frames?": [FRAME]}],
}


## Returns what is wrong with a manifest, or an empty string.
static func fault(manifest: Dictionary) -> String:
	if str(manifest.get("format")) != "marquetry":
		return "it is not a Marquetry atlas"
	var version: Variant = manifest.get("version")
	if version is float and version > VERSION:
		return "it has version %d, and this add-on reads %d. Update the add-on" % [version, VERSION]
	var misfit := Shape.misfit(manifest, ATLAS, "atlas")
	if misfit:
		return "%s is missing or malformed" % misfit
	if manifest.get("alpha", "straight") not in ["straight", "premultiplied"]:
		return 'its alpha, "%s", is unknown' % manifest.alpha
	return (
		_content_fault(manifest) if manifest.get("scale", 1.0) > 0.0 else "its scale is not above 0"
	)


## A page's sets of images: the main one, and then its alternatives.
static func image_sets(page: Dictionary) -> Array:
	return [page] + page.get("alternatives", [])


static func rect(numbers: Array) -> Rect2:
	return Rect2(numbers[0], numbers[1], numbers[2], numbers[3])


static func vector(numbers: Array) -> Vector2:
	return Vector2(numbers[0], numbers[1])


static func _content_fault(manifest: Dictionary) -> String:
	for page: Dictionary in manifest.get("pages", []):
		var found := _page_fault(page, manifest.pages[0])
		if found:
			return "a page %s" % found
	var sprites := {}
	for sprite: Dictionary in manifest.get("sprites", []):
		var found := _sprite_fault(sprite, manifest.get("pages", []))
		if found or sprites.has(sprite.name):
			return 'the sprite "%s" %s' % [sprite.name, found if found else "is listed twice"]
		sprites[sprite.name] = true
	var animations := {}
	for animation: Dictionary in manifest.get("animations", []):
		var found := _animation_fault(animation, sprites)
		if found or animations.has(animation.name):
			return 'the animation "%s" %s' % [animation.name, found if found else "is listed twice"]
		animations[animation.name] = true
	return ""


static func _page_fault(page: Dictionary, first: Dictionary) -> String:
	var mips: int = page.get("mips", 0)
	if mips > MOST_MIPS or page["size"].min() < 1 << mips:
		return "is too small for its mip levels"
	var sets := image_sets(page)
	if sets.size() != image_sets(first).size():
		return "has other alternatives than the first"
	for files: Dictionary in sets:
		if not files.images.has_all(page.images.keys()):
			return "has an alternative that lacks a map"
	return ""


static func _sprite_fault(sprite: Dictionary, pages: Array) -> String:
	var size: Array = sprite["size"]
	if sprite.has("hit_mask"):
		var ends := HitMask.run_ends(sprite.hit_mask)
		if ends.is_empty() or ends[-1] != size[0] * size[1]:
			return "has a hit mask that does not fit its canvas"
	for piece: Dictionary in sprite.get("pieces", []):
		var found := _piece_fault(piece, vector(size), pages)
		if found:
			return "has a piece that %s" % found
	return ""


static func _piece_fault(piece: Dictionary, size: Vector2, pages: Array) -> String:
	if piece.page >= pages.size():
		return "is on a page that does not exist"
	if not _lies_within(rect(piece.texels), vector(pages[int(piece.page)]["size"])):
		return "leaves its page"
	if not _lies_within(rect(piece.canvas), size) or not rect(piece.canvas).has_area():
		return "is empty or leaves its canvas"
	if piece.has("mesh"):
		for triangle: Array in piece.mesh.triangles:
			if triangle.max() >= piece.mesh.vertices.size():
				return "uses a vertex that does not exist"
	return ""


static func _animation_fault(animation: Dictionary, sprites: Dictionary) -> String:
	var direction: String = animation.get("direction", "forward")
	if not MarquetryClip.Direction.has(direction.to_upper()):
		return 'has the unknown direction "%s"' % direction
	for frame: Dictionary in animation.get("frames", []):
		if not sprites.has(frame.sprite):
			return 'shows "%s", which is no sprite' % frame.sprite
	return ""


static func _lies_within(area: Rect2, size: Vector2) -> bool:
	return area == area.abs() and Rect2(Vector2.ZERO, size + Vector2(SLACK, SLACK)).encloses(area)
