@tool
extends RefCounted
## Turns a sprite's pieces into meshes.

const Junctions := preload("junctions.gd")
const Manifest := preload("manifest.gd")


## The triangles that lie on one page.
class Batch:
	var positions := PackedVector2Array()
	var uvs := PackedVector2Array()
	var indices := PackedInt32Array()

	func to_mesh() -> ArrayMesh:
		var arrays := []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = positions
		arrays[Mesh.ARRAY_TEX_UV] = uvs
		arrays[Mesh.ARRAY_INDEX] = indices
		var mesh := ArrayMesh.new()
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		return mesh


## Returns a mesh about the pivot for each page that the pieces lie on, by the page's index.
## [param to_local] takes a point of the canvas there.
static func meshes(
	pieces: Array, to_local: Transform2D, page_sizes: Array[Vector2]
) -> Dictionary[int, ArrayMesh]:
	var junctions := Junctions.new()
	for piece: Dictionary in pieces:
		if not piece.has("mesh"):
			junctions.add(Manifest.rect(piece.canvas))

	var batches: Dictionary[int, Batch] = {}
	for piece: Dictionary in pieces:
		var page: int = piece.page
		var batch: Batch = batches.get_or_add(page, Batch.new())
		var vertices := _add_triangles(piece, junctions, batch)
		for vertex in vertices:
			batch.positions.append(to_local * vertex)
			batch.uvs.append(_texel_at(piece, vertex) / page_sizes[page])

	var result: Dictionary[int, ArrayMesh] = {}
	for page in batches:
		if not batches[page].indices.is_empty():
			result[page] = batches[page].to_mesh()
	return result


## Appends a piece's indices to the batch, and returns their vertices, on the canvas.
static func _add_triangles(
	piece: Dictionary, junctions: Junctions, batch: Batch
) -> PackedVector2Array:
	var first := batch.positions.size()
	if piece.has("mesh"):
		for triangle: Array in piece.mesh.triangles:
			for index: int in triangle:
				batch.indices.append(first + index)
		return PackedVector2Array(piece.mesh.vertices.map(Manifest.vector))

	var canvas := Manifest.rect(piece.canvas)
	var vertices := junctions.outline(canvas)
	var count := vertices.size()
	if count == 4:
		batch.indices.append_array([first, first + 1, first + 2, first, first + 2, first + 3])
		return vertices
	# A fan from a corner would have flat triangles along its edges. One from the centre has none.
	vertices.append(canvas.get_center())
	for index in count:
		batch.indices.append_array([first + count, first + index, first + (index + 1) % count])
	return vertices


## Returns the point of the page that a point of the canvas shows.
static func _texel_at(piece: Dictionary, point: Vector2) -> Vector2:
	var canvas := Manifest.rect(piece.canvas)
	var texels := Manifest.rect(piece.texels)
	var at := point - canvas.position
	var size := canvas.size
	if piece.get("mirrored", false):
		at.x = size.x - at.x
	for _turn in int(piece.get("turns", 0)) % 4:
		at = Vector2(size.y - at.y, at.x)
		size = Vector2(size.y, size.x)
	return texels.position + at * (texels.size / size)
