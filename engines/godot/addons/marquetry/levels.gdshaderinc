// Godot samples a texture's whole chain of mip levels, but a page keeps its sprites apart only down
// to the atlas's last_level. Pass page_level() to textureLod() to stop there.
uniform float last_level = 0.0;

float page_level(vec2 across, vec2 down, vec2 texel_size) {
	float texels = max(length(across / texel_size), length(down / texel_size));
	return min(log2(max(texels, 0.5)), last_level);
}
