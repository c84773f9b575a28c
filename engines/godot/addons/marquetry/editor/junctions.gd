@tool
extends RefCounted
## Finds where one quad's corner lies on another's edge.
##
## Once transformed, such a corner rounds to a point just off the edge, and pixels between the two
## are dropped or drawn twice. That cannot happen if the edge has the same vertex.

## Corners snap to this, since one quad's x + width may round past the next one's x.
const STEP := 1.0 / 256.0

## The corners on each vertical line, by its x, and on each horizontal one, by its y.
var _columns: Dictionary[float, Array] = {}
var _rows: Dictionary[float, Array] = {}


func add(quad: Rect2) -> void:
	for corner in _corners(quad):
		var column: Array = _columns.get_or_add(corner.x, [])
		if corner not in column:
			column.append(corner)
			_rows.get_or_add(corner.y, []).append(corner)


## Returns every corner on the border of a quad that was added, clockwise from its top left.
func outline(quad: Rect2) -> PackedVector2Array:
	var corners := _corners(quad)
	var points := PackedVector2Array()
	for side in 4:
		var from := corners[side]
		var to := corners[(side + 1) % 4]
		var line := _rows[from.y] if side % 2 == 0 else _columns[from.x]
		var between := line.filter(func(at: Vector2) -> bool: return (at - from).dot(to - at) > 0)
		between.sort()
		if to < from:
			between.reverse()
		points.append(from)
		points.append_array(between)
	return points


static func _corners(quad: Rect2) -> PackedVector2Array:
	var first := quad.position.snappedf(STEP)
	var last := quad.end.snappedf(STEP)
	return [first, Vector2(last.x, first.y), last, Vector2(first.x, last.y)]
