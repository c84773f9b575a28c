@tool
class_name MarquetrySprite
extends Resource
## A picture in a [MarquetryAtlas]. Its name is its [member Resource.resource_name].
##
## Its measures are in the pixels of its source, at whatever scale the atlas was packed.

## The size of its canvas: the source before trimming.
@export var size := Vector2i.ZERO
## The point of the canvas that is drawn at the origin. It is the top left if none was chosen.
@export var pivot := Vector2.ZERO
## The point to flip about, from the pivot. It is the canvas's middle if no pivot was chosen.
@export var flip_center := Vector2.ZERO
## Its nine-slice insets: left, top, right and bottom.
@export var borders := Vector4i.ZERO
## Its triangles, in pixels from the pivot, by the index of their page. A blank sprite has none.
@export var meshes: Dictionary[int, ArrayMesh] = {}

# Where each run of the hit mask ends, in row order. Clear and solid runs alternate.
@export_storage var _run_ends := PackedInt64Array()

# The canvas that the hit mask covers, and its pixels for each of the source's.
@export_storage var _packed_size := Vector2i.ZERO
@export_storage var _scale := 1.0

# Three corners a triangle. Reading them back from the GPU is slow, so they are kept.
var _corners := PackedVector2Array()


## Whether a point, in pixels from the pivot, is on the sprite. That is exact to the pixel if the
## atlas was packed with [code]--hit-mask[/code]. Otherwise any point of the meshes counts.
func hit_test(point: Vector2) -> bool:
	var packed := (point + pivot) * _scale
	if not Rect2(Vector2.ZERO, _packed_size).has_point(packed):
		return false
	if _run_ends.is_empty():
		return _covers(point)
	var pixel := Vector2i(packed)
	return _run_ends.bsearch(pixel.y * _packed_size.x + pixel.x, false) % 2 == 1


func _covers(point: Vector2) -> bool:
	if _corners.is_empty():
		for mesh: ArrayMesh in meshes.values():
			var arrays := mesh.surface_get_arrays(0)
			for index: int in arrays[Mesh.ARRAY_INDEX]:
				_corners.append(arrays[Mesh.ARRAY_VERTEX][index])
	for first in range(0, _corners.size(), 3):
		var a := _corners[first] - point
		var b := _corners[first + 1] - point
		var c := _corners[first + 2] - point
		var least := minf(a.cross(b), minf(b.cross(c), c.cross(a)))
		var most := maxf(a.cross(b), maxf(b.cross(c), c.cross(a)))
		if (least < 0.0) != (most > 0.0):
			return true
	return false
