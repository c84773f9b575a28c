// Draws a premultiplied page. Dividing after the filter keeps edges clean, and unlike
// blend_premul_alpha it leaves modulate and lights working as for any other sprite.
shader_type canvas_item;

void fragment() {
	COLOR.rgb /= max(texture(TEXTURE, UV).a, 0.0001);
}
