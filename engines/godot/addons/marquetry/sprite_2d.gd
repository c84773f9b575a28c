@tool
class_name MarquetrySprite2D
extends Node2D
## Shows any sprite of a [MarquetryAtlas], with its pivot at the origin, and plays its clips.

## A frame with this event began. [param argument] is empty if the artist gave none.
signal event_fired(event: StringName, argument: String)
## [method get_boxes] has a new answer.
signal boxes_changed(boxes: Array[Dictionary])
## [method get_shown_sprite] has a new answer.
signal sprite_changed
## A clip has played its last pass, and holds its last frame.
signal clip_finished(clip: StringName)

## An imported .marq file.
@export var atlas: MarquetryAtlas:
	set = _set_atlas
## The sprite to show while no clip plays. Setting it stops the clip.
@export var sprite := &"":
	set(value):
		sprite = value
		player.stop()
		_update()
## The clip to play once the node is ready. The editor shows its first frame.
@export var autoplay := &"":
	set(value):
		autoplay = value
		_update()
## Mirrors the picture, its lighting, its boxes and its points from left to right.
@export var flip_h := false:
	set(value):
		flip_h = value
		_update()
## Mirrors them from top to bottom.
@export var flip_v := false:
	set(value):
		flip_v = value
		_update()
## The map to draw, such as [code]"emission"[/code]. Nothing shows if the atlas lacks it.
@export var map := &"color":
	set(value):
		map = value
		queue_redraw()

## The node's player, for its speed, pause, time and frame. Do not replace it.
var player := MarquetryPlayer.new()

var _shown: MarquetrySprite
var _frame: MarquetryFrame
var _flip := Transform2D.IDENTITY
var _boxes: Array[Dictionary] = []
var _finish_announced := false


# Unlike _ready and _process, this still runs if a script that extends the node has its own.
func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	if what == NOTIFICATION_ENTER_TREE and not is_node_ready():
		set_process(true)
	elif what == NOTIFICATION_READY and autoplay and player.get_clip() == null:
		play(autoplay)
	elif what == NOTIFICATION_PROCESS:
		advance(get_process_delta_time())


func _draw() -> void:
	if _shown == null:
		return
	if material == null:
		# Set on the server, it is neither saved with the scene nor in the way of the user's own.
		var needed: Material = atlas.materials.get(map)
		var rid := needed.get_rid() if needed else RID()
		RenderingServer.canvas_item_set_material(get_canvas_item(), rid)
	draw_set_transform_matrix(_flip)
	for page in _shown.meshes:
		if atlas.pages[page].has(map):
			draw_mesh(_shown.meshes[page], atlas.pages[page][map])


func _validate_property(property: Dictionary) -> void:
	if atlas and property.name in ["sprite", "autoplay"]:
		var names := atlas.sprites.keys() if property.name == "sprite" else atlas.clips.keys()
		# A hint's list cannot hold a comma. Such a name has to be typed.
		var listed := names.filter(func(text: String) -> bool: return "," not in text)
		property.hint = PROPERTY_HINT_ENUM_SUGGESTION
		property.hint_string = ",".join(listed)


## Changes to the clip of this name. See [method MarquetryPlayer.play].
func play(clip: StringName, when := MarquetryPlayer.Switch.NEXT_FRAME, in_phase := false) -> void:
	if atlas == null or not atlas.clips.has(clip):
		push_error('%s has no clip named "%s".' % [name, clip])
		return
	player.play(atlas.clips[clip], when, in_phase)
	_finish_announced = false
	_update()


## Plays on by so many seconds. The node does so itself, unless its processing is turned off.
func advance(seconds: float) -> void:
	var announced := _finish_announced and player.is_finished()
	var events := player.advance(seconds)
	var clip := player.get_clip()
	var finishes := player.is_finished() and not announced and not player.paused
	_finish_announced = announced or finishes
	if _current_frame() != _frame:
		_update()
	for event in events:
		event_fired.emit(event.name, event.argument)
	if finishes:
		clip_finished.emit(StringName(clip.resource_name))


## The sprite that is on screen, or null.
func get_shown_sprite() -> MarquetrySprite:
	return _shown


## The frame's boxes, each with a [code]name[/code] and a local [code]rect[/code].
func get_boxes() -> Array[Dictionary]:
	var boxes: Array[Dictionary] = []
	if _frame and _shown:
		for box in _frame.boxes:
			boxes.append({"name": box.name, "rect": _canvas_to_local() * (box.rect as Rect2)})
	return boxes


## The frame's points, each with a [code]name[/code] and a local place [code]at[/code].
func get_points() -> Array[Dictionary]:
	var points: Array[Dictionary] = []
	if _frame and _shown:
		for point in _frame.points:
			points.append({"name": point.name, "at": _canvas_to_local() * (point.at as Vector2)})
	return points


## Whether a local point is on the sprite. See [method MarquetrySprite.hit_test].
func hit_test(point: Vector2) -> bool:
	return _shown != null and _shown.hit_test(_flip * point)


func _set_atlas(value: MarquetryAtlas) -> void:
	if atlas:
		atlas.changed.disconnect(_atlas_changed)
	atlas = value
	if atlas:
		atlas.changed.connect(_atlas_changed)
	_atlas_changed()


func _atlas_changed() -> void:
	notify_property_list_changed()
	_update()


func _update() -> void:
	if Engine.is_editor_hint():
		player.stop()
		if atlas and atlas.clips.has(autoplay):
			player.play(atlas.clips[autoplay])
	var before := _shown
	_frame = _current_frame()
	_shown = atlas.sprites.get(_frame.sprite if _frame else sprite) if atlas else null
	if _shown:
		var signs := Vector2(-1 if flip_h else 1, -1 if flip_v else 1)
		_flip = Transform2D(
			Vector2(signs.x, 0), Vector2(0, signs.y), _shown.flip_center * (Vector2.ONE - signs)
		)
	queue_redraw()
	if _shown != before:
		sprite_changed.emit()
	var boxes := get_boxes()
	if boxes != _boxes:
		_boxes = boxes
		boxes_changed.emit(get_boxes())


func _current_frame() -> MarquetryFrame:
	var index := player.get_frame()
	return player.get_clip().frames[index] if index >= 0 else null


func _canvas_to_local() -> Transform2D:
	return _flip.translated_local(-_shown.pivot)
