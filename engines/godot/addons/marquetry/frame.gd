@tool
class_name MarquetryFrame
extends Resource
## One step of a [MarquetryClip].

## The name of the sprite that it shows.
@export var sprite := &""
## How long it shows, in milliseconds.
@export var ms := 0
## What happens when it begins, each with a [code]name[/code] and an [code]argument[/code].
@export var events: Array[Dictionary] = []
## Its boxes, each with a [code]name[/code] and a [code]rect[/code] on the sprite's canvas.
@export var boxes: Array[Dictionary] = []
## Its points, each with a [code]name[/code] and a place [code]at[/code] on the sprite's canvas.
@export var points: Array[Dictionary] = []
