@tool
extends RefCounted
## Checks parsed JSON against a shape, so that later code need not doubt its types.
##
## A shape is a [enum Leaf], an array of one shape for a list, an array of several for a tuple,
## or a dictionary of shapes, in which a key that ends in "?" may be left out.

enum Leaf { TEXT, FLAG, NUMBER, COUNT }

const LARGEST_COUNT := 0xFFFF_FFFF


## Returns the path of the first value that does not fit, or an empty string.
static func misfit(value: Variant, shape: Variant, path: String) -> String:
	if shape is Dictionary:
		return _misfit_field(value, shape, path) if value is Dictionary else path
	if shape is Array:
		return _misfit_item(value, shape, path) if value is Array else path
	return "" if _fits(value, shape) else path


static func _misfit_field(object: Dictionary, shape: Dictionary, path: String) -> String:
	for key: String in shape:
		var field := key.trim_suffix("?")
		if object.has(field) or field == key:
			var found := misfit(object.get(field), shape[key], "%s.%s" % [path, field])
			if found:
				return found
	return ""


static func _misfit_item(items: Array, shape: Array, path: String) -> String:
	if shape.size() > 1 and items.size() != shape.size():
		return path
	for index in items.size():
		var found := misfit(items[index], shape[index % shape.size()], "%s[%d]" % [path, index])
		if found:
			return found
	return ""


static func _fits(value: Variant, leaf: Leaf) -> bool:
	match leaf:
		Leaf.TEXT:
			return value is String
		Leaf.FLAG:
			return value is bool
		Leaf.NUMBER:
			return value is float and is_finite(value)
		_:
			return value is float and value == clampf(floorf(value), 0, LARGEST_COUNT)
