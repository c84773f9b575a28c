// Draws a page from no mip level below the atlas's last.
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
}
