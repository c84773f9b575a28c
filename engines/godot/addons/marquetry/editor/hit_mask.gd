@tool
extends RefCounted
## Decodes a hit mask: base64 VLQ numbers, each a run's difference from the run two before.

const DIGITS := "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
## A digit holds five bits of the number, the lowest first. Its sixth says that another follows.
const BITS := 5
const MORE := 1 << BITS
const MOST_BITS := 55


## Returns where each run ends, in pixels counted in row order, or nothing if the text is damaged.
static func run_ends(text: String) -> PackedInt64Array:
	var ends := PackedInt64Array()
	var lengths: Array[int] = [0, 0]
	var end := 0
	var bits := 0
	var shift := 0
	for symbol in text:
		var digit := DIGITS.find(symbol)
		if digit < 0 or shift >= MOST_BITS:
			return []
		bits |= (digit % MORE) << shift
		shift += BITS
		if digit < MORE:
			var kind := ends.size() % 2
			lengths[kind] += -(bits >> 1) if bits & 1 else bits >> 1
			if lengths[kind] < 0:
				return []
			end += lengths[kind]
			ends.append(end)
			bits = 0
			shift = 0
	return ends if shift == 0 else PackedInt64Array()
