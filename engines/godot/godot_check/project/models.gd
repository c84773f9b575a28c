extends "errand.gd"
## Draws each view of a model, and answers with its picture's file and what the model is made of.

const SIZE := Vector2i(384, 384)


func _answer(views: Variant) -> Variant:
	var viewports: Array = views.map(_stage)
	for index in views.size():
		_pose(viewports[index].get_child(0), views[index])
	await process_frame
	await process_frame
	await RenderingServer.frame_post_draw
	var answers := []
	for index in views.size():
		var file := OS.get_cmdline_user_args()[1].get_base_dir().path_join("view-%d.png" % index)
		viewports[index].get_texture().get_image().save_png(file)
		answers.append(_contents(viewports[index].get_child(0)).merged({"picture": file}))
	return answers


func _stage(view: Dictionary) -> SubViewport:
	var viewport := SubViewport.new()
	viewport.size = SIZE
	viewport.own_world_3d = true
	viewport.transparent_bg = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	# Godot simplifies each mesh on import, and a joined mesh would lose other triangles.
	viewport.mesh_lod_threshold = 0.0
	viewport.add_child(load("res://" + view.model).instantiate())
	var camera := Camera3D.new()
	camera.fov = 50.0
	camera.look_at_from_position(Vector3(view.eye[0], view.eye[1], view.eye[2]), Vector3.ZERO)
	var light := DirectionalLight3D.new()
	light.rotation = Vector3(-0.4, -0.4, 0.0)
	camera.add_child(light)
	viewport.add_child(camera)
	root.add_child(viewport)
	return viewport


func _pose(model: Node, view: Dictionary) -> void:
	if view.seconds != null:
		var player: AnimationPlayer = model.get_node("AnimationPlayer")
		player.play(player.get_animation_list()[0])
		player.seek(view.seconds, true)
		player.pause()
	var skeletons := model.find_children("*", "Skeleton3D")
	for part: String in view.turns:
		var turn := Quaternion(Vector3.UP, view.turns[part])
		if skeletons:
			skeletons[0].set_bone_pose_rotation(skeletons[0].find_bone(part), turn)
		else:
			model.find_child(part).quaternion = turn


func _contents(model: Node) -> Dictionary:
	var draws := 0
	var textures := []
	for instance: MeshInstance3D in model.find_children("*", "MeshInstance3D"):
		for surface in instance.mesh.get_surface_count():
			draws += 1
			var texture: Texture2D = instance.get_active_material(surface).albedo_texture
			if texture:
				textures.append("%s %d" % [texture.resource_path, texture.get_instance_id()])
	var colliders := model.find_children("*", "CollisionShape3D").size()
	return {"draws": draws, "textures": textures, "colliders": colliders}
