// As levels.gdshader, for a page with a normal map. It is a shader of its own, since merely naming
// NORMAL changes how Godot lights a sprite that has none.
shader_type canvas_item;

#include "levels.gdshaderinc"

uniform bool premultiplied = false;

varying vec4 tint;

void vertex() {
	tint = COLOR;
}

void fragment() {
	float level = page_level(dFdx(UV), dFdy(UV), TEXTURE_PIXEL_SIZE);
	vec4 texel = textureLod(TEXTURE, UV, level);
	COLOR = tint * vec4(premultiplied ? texel.rgb / max(texel.a, 0.0001) : texel.rgb, texel.a);
	vec2 slope = textureLod(NORMAL_TEXTURE, UV, level).xy * vec2(2.0, -2.0) - vec2(1.0, -1.0);
	NORMAL = vec3(slope, sqrt(max(0.0, 1.0 - dot(slope, slope))));
}
