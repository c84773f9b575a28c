@tool
class_name MarquetryAtlas
extends Resource
## An imported .marq file. Give it to a [MarquetrySprite2D].

## For each page, its textures by the name of their map, such as [code]"emission"[/code].
## [code]"color"[/code] is a [CanvasTexture], which also carries the normal and specular maps.
@export var pages: Array[Dictionary] = []
## Whether every map but the normal map is multiplied by its alpha.
@export var premultiplied := false
## The pages' texels for each pixel of the sources. Sprites and clips are in the sources' pixels.
@export var scale := 1.0
## The last mip level that keeps the sprites apart, or -1 if the textures have none below that.
@export var last_level := -1
## What to draw each map with, to allow for [member premultiplied] and [member last_level].
## It is null for a map that needs nothing.
@export var materials: Dictionary[StringName, Material] = {}
## The animations, by name.
@export var clips: Dictionary[StringName, MarquetryClip] = {}
## The sprites, by name.
@export var sprites: Dictionary[StringName, MarquetrySprite] = {}:
	set(value):
		sprites = value
		# Importing again refills this resource, and nodes have to hear of it.
		emit_changed()
