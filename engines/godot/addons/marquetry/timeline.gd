@tool
extends RefCounted
## When each frame of a clip shows. Times are nanoseconds from its start.
##
## A showing is a frame's turn on screen. Showings are numbered from 0 through all laps, so
## whatever happens between two times is a range of numbers.

## Clips are cut off after 146 years, which leaves room to add times without overflow.
const LONGEST := 1 << 62

var loops := false
## The time and the showings that all passes take, or one lap if it loops.
var length := 0
var showings := 0

var _frames: Array[MarquetryFrame]
## The frames of a lap, which is one pass or there and back in ping-pong, and when each ends.
var _order: Array[int] = []
var _ends := PackedInt64Array()
var _has_events := false


func _init(clip: MarquetryClip) -> void:
	_frames = clip.frames
	var count := _frames.size()
	var way := clip.direction
	var bounces := count > 1 and way in [clip.Direction.PINGPONG, clip.Direction.PINGPONG_REVERSE]
	var reversed := way in [clip.Direction.REVERSE, clip.Direction.PINGPONG_REVERSE]
	for index: int in range(count) + (range(count - 2, 0, -1) if bounces else []):
		var frame := count - 1 - index if reversed else index
		length = mini(length + _frames[frame].ms * 1_000_000, LONGEST)
		_order.append(frame)
		_ends.append(length)
		_has_events = _has_events or not _frames[frame].events.is_empty()

	# Repeating what takes no time would fire events without end.
	var passes := clip.repeat if length > 0 else 1
	loops = passes == 0
	if loops:
		showings = _order.size()
	else:
		showings = 1 + passes * (count - 1) if bounces else passes * count
		length = _time_of(showings)


## Wraps a time round a loop, or stops it at the end.
func confine(time: int) -> int:
	return time % length if loops else mini(time, length)


## How many showings have begun at or before this time, which may lie beyond the length.
func begun_by(time: int) -> int:
	if time < 0:
		return 0
	if time >= length and not loops:
		return showings
	@warning_ignore("integer_division")
	var laps := time / _ends[-1]
	return laps * _ends.size() + _ends.bsearch(time % _ends[-1], false) + 1


## The index of the frame that shows at this time, or -1 if there are no frames.
func frame_at(time: int) -> int:
	return _order[(begun_by(time) - 1) % _order.size()] if _order else -1


## When the frame that shows at this time ends.
func frame_end(time: int) -> int:
	return _time_of(begun_by(time))


## The frame boundary nearest to this time, or the later of two.
func nearest_boundary(time: int) -> int:
	var begins := _time_of(begun_by(time) - 1)
	var ends := frame_end(time)
	return begins if time - begins < ends - time else ends


## The events of the showings from the first up to, but without, the last.
func events(first: int, last: int) -> Array[Dictionary]:
	var fired: Array[Dictionary] = []
	if _has_events:
		for showing in range(first, last):
			fired.append_array(_frames[_order[showing % _order.size()]].events)
	return fired


## The time that is as far through this timeline as [param time] is through [param whole].
func in_phase_with(time: int, whole: int) -> int:
	if time >= whole:
		return 0
	# time * length overflows once both pass three seconds, so multiply and divide bit by bit.
	var quotient := 0
	var rest := 0
	for bit in range(62, -1, -1):
		quotient *= 2
		for addend: int in [rest, time * ((length >> bit) & 1)]:
			rest += addend
			if rest >= whole:
				rest -= whole
				quotient += 1
	return quotient


## When a showing begins.
func _time_of(showing: int) -> int:
	if showing <= 0 or _ends[-1] == 0:
		return 0
	@warning_ignore("integer_division")
	var laps := (showing - 1) / _ends.size()
	var end := _ends[(showing - 1) % _ends.size()]
	@warning_ignore("integer_division")
	var most_laps := (LONGEST - end) / _ends[-1]
	return laps * _ends[-1] + end if laps <= most_laps else LONGEST
