extends "errand.gd"
## Runs the knight's scene for well over the length of his attack, and reports what it signals.

var _heard := []


func _answer(_request: Variant) -> Variant:
	var knight: MarquetrySprite2D = load("res://knight.tscn").instantiate()
	knight.sprite_changed.connect(
		func() -> void: _heard.append(["sprite", knight.get_shown_sprite().resource_name])
	)
	knight.boxes_changed.connect(
		func(boxes: Array[Dictionary]) -> void: _heard.append(["boxes", _listed(boxes)])
	)
	knight.event_fired.connect(
		func(event: StringName, argument: String) -> void: _heard.append(["event", event, argument])
	)
	knight.clip_finished.connect(func(clip: StringName) -> void: _heard.append(["finished", clip]))
	root.add_child(knight)
	await create_timer(2.0).timeout
	return _heard
