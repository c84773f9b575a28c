extends "errand.gd"
## Takes the vectors' steps with a node, and reports its state after each.

var _node: MarquetrySprite2D
var _events: Array[String] = []


func _answer(cases: Variant) -> Variant:
	var atlas: MarquetryAtlas = load("res://vectors.marq")
	var states := []
	for case: Dictionary in cases:
		_node = MarquetrySprite2D.new()
		_node.atlas = atlas
		_node.event_fired.connect(_hear)
		_node.play(case.play)
		states.append(case.steps.map(_take))
		_node.free()
	return states


func _hear(event: StringName, argument: String) -> void:
	_events.append("%s:%s" % [event, argument] if argument else String(event))


func _take(step: Dictionary) -> Dictionary:
	_events = []
	if step.has("advance"):
		for _time: int in step.get("times", 1):
			_node.advance(step.advance / 1000.0)
	elif step.has("seek"):
		_node.player.seek(step.seek / 1000.0)
	elif step.has("speed"):
		_node.player.speed = step.speed
	elif step.has("paused"):
		_node.player.paused = step.paused
	elif step.has("switch"):
		var when: int = MarquetryPlayer.Switch[step.get("when", "next_frame").to_upper()]
		_node.play(step.switch, when, step.get("in_phase", false))
	_node.flip_h = step.get("mirrored", false)
	return _state()


func _state() -> Dictionary:
	var sprite := _node.get_shown_sprite()
	var pivot := sprite.pivot if sprite else Vector2.ZERO
	var points := []
	for point in _node.get_points():
		points.append([point.name, [point.at.x + pivot.x, point.at.y + pivot.y]])
	return {
		"events": _events,
		"clip": _node.player.get_clip().resource_name,
		"frame": _node.player.get_frame(),
		"sprite": sprite.resource_name if sprite else "",
		"nanoseconds": roundi(_node.player.get_time() * 1e9),
		"finished": _node.player.is_finished(),
		"boxes": _listed(_node.get_boxes(), pivot),
		"points": points,
	}
