@tool
class_name MarquetryPlayer
extends RefCounted
## Where one character is in its animations. It draws nothing.
##
## It takes seconds but counts whole nanoseconds, so it agrees with Marquetry's other players.

## When a change of clip takes effect.
enum Switch {
	NEXT_FRAME,  ## When the current frame ends, so that no frame is cut short.
	NOW,  ## At once.
	CLIP_END,  ## When the current clip has played its last pass, or comes round if it loops.
}

const Timeline := preload("timeline.gd")

const _SECOND := 1e9
# Speeds are counted in thousandths.
const _UNIT := 1000
const _TOP_SPEED := 1000.0
# The most that one step plays, 100 days, in thousandths of a nanosecond.
const _LONGEST_STEP := 100 * 24 * 60 * 60 * 1_000_000_000 * _UNIT

## How fast it plays, to the nearest thousandth from 0 to 1000.
var speed := 1.0:
	set(value):
		speed = 0.0 if is_nan(value) else roundf(clampf(value, 0.0, _TOP_SPEED) * _UNIT) / _UNIT
## While it is paused, [method advance] does nothing.
var paused := false

var _clip: MarquetryClip
var _timeline: Timeline
var _time := 0
# The thousandths of a nanosecond that scaling by the speed left over.
var _remainder := 0
# How many showings have fired their events.
var _fired := 0

var _next_clip: MarquetryClip
var _when := Switch.NEXT_FRAME
var _in_phase := false


## Changes to a clip, in place of any switch that is waiting. With nothing playing, it starts at
## once. A loop that is already playing plays on, so a game may ask for it on every update.
## [param in_phase] enters the new clip as far through as the old one is left.
func play(clip: MarquetryClip, when := Switch.NEXT_FRAME, in_phase := false) -> void:
	if clip == _clip and _timeline.loops:
		_next_clip = null
		return
	_next_clip = clip
	_when = when
	_in_phase = in_phase and _clip != null
	if when == Switch.NOW or _clip == null:
		_enter(_time)


## Leaves it with no clip.
func stop() -> void:
	_clip = null
	_next_clip = null
	_time = 0


## Goes to a time in the clip, skipping the events between.
func seek(seconds: float) -> void:
	if _clip:
		_jump(_nanoseconds(seconds))


## Plays on, and returns the [member MarquetryFrame.events] of every frame that began, in order.
func advance(seconds: float) -> Array[Dictionary]:
	var events: Array[Dictionary] = []
	if paused or _clip == null:
		return events
	var time := _time + _scale(_nanoseconds(seconds))
	if _next_clip:
		var end := _timeline.length
		var moment := end if _when == Switch.CLIP_END else _timeline.frame_end(_time)
		if time >= moment:
			var last := _timeline.showings if moment == end else _timeline.begun_by(moment - 1)
			events = _timeline.events(_fired, last)
			_enter(moment)
			time = _time + (time - moment)
	events.append_array(_timeline.events(_fired, _timeline.begun_by(time)))
	_time = _timeline.confine(time)
	_fired = _timeline.begun_by(_time)
	return events


## The clip that is playing, or null.
func get_clip() -> MarquetryClip:
	return _clip


## The index in the clip's frames of the one to show, or -1 if there is none.
func get_frame() -> int:
	return _timeline.frame_at(_time) if _clip else -1


## How far into the clip it is, in seconds.
func get_time() -> float:
	return _time / _SECOND


## Whether the clip has played its last pass. Its last frame goes on showing.
func is_finished() -> bool:
	return _clip != null and _time >= _timeline.length


# Leaves the current clip at this moment of it, for the one asked for.
func _enter(moment: int) -> void:
	var timeline := Timeline.new(_next_clip)
	var start := timeline.in_phase_with(moment, _timeline.length) if _in_phase else 0
	if _in_phase and _when != Switch.NOW:
		# Landing just inside a frame would cut it short and lose its events.
		start = timeline.nearest_boundary(start)
	_clip = _next_clip
	_next_clip = null
	_timeline = timeline
	_jump(start)


func _jump(time: int) -> void:
	_time = _timeline.confine(time)
	_fired = _timeline.begun_by(_time - 1)


func _scale(elapsed: int) -> int:
	var rate := roundi(speed * _UNIT)
	@warning_ignore("integer_division")
	var too_long := rate > 0 and elapsed > _LONGEST_STEP / rate
	var scaled := (_LONGEST_STEP if too_long else elapsed * rate) + _remainder
	_remainder = scaled % _UNIT
	@warning_ignore("integer_division")
	return scaled / _UNIT


static func _nanoseconds(seconds: float) -> int:
	return roundi(minf(seconds * _SECOND, _LONGEST_STEP)) if seconds > 0.0 else 0
