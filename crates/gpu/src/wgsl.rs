//! Structs that Rust and WGSL share.

/// Defines a struct once for both languages, and fails the build if they would lay it out differently.
///
/// Fields take WGSL's short type names: `f32`, `u32`, `i32`, `vec2f` to `vec4f`, the same with `u` and `i`, and
/// `mat4x4f`. The struct is `bytemuck::Pod`, and its constant `WGSL` is its declaration, to put before a shader.
///
/// ```
/// marquetry_gpu::wgsl_struct! {
///     /// A lamp.
///     pub struct Lamp { pub position: vec3f, pub reach: f32 }
/// }
/// assert_eq!(Lamp::WGSL, "struct Lamp { position: vec3f, reach: f32, }\n");
/// let lamp = Lamp { position: [0.0; 3], reach: 2.0 };
/// ```
///
/// WGSL would put this `position` at byte 16, and Rust at 4:
///
/// ```compile_fail,E0080
/// marquetry_gpu::wgsl_struct! {
///     pub struct Lamp { pub reach: f32, pub position: vec3f }
/// }
/// ```
#[macro_export]
macro_rules! wgsl_struct {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $kind:ident),* $(,)?
    }) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, $crate::bytemuck::Pod, $crate::bytemuck::Zeroable)]
        #[bytemuck(crate = "marquetry_gpu::bytemuck")]
        $vis struct $name {
            $($(#[$field_meta])* $field_vis $field: $crate::wgsl_type!($kind),)*
        }

        impl $name {
            /// The struct's declaration in WGSL.
            $vis const WGSL: &str =
                concat!("struct ", stringify!($name), " { ", $(stringify!($field), ": ", stringify!($kind), ", ",)* "}\n");
        }

        const _: () = assert!(
            $crate::lay_out_wgsl(&[$(size_of::<$crate::wgsl_type!($kind)>()),*]) == size_of::<$name>(),
            concat!("WGSL pads ", stringify!($name), " and Rust does not; reorder its fields, or add one that fills the gap"),
        );
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! wgsl_type {
    (f32) => {
        f32
    };
    (vec2f) => {
        [f32; 2]
    };
    (vec3f) => {
        [f32; 3]
    };
    (vec4f) => {
        [f32; 4]
    };
    (u32) => {
        u32
    };
    (vec2u) => {
        [u32; 2]
    };
    (vec3u) => {
        [u32; 3]
    };
    (vec4u) => {
        [u32; 4]
    };
    (i32) => {
        i32
    };
    (vec2i) => {
        [i32; 2]
    };
    (vec3i) => {
        [i32; 3]
    };
    (vec4i) => {
        [i32; 4]
    };
    (mat4x4f) => {
        [[f32; 4]; 4]
    };
}

/// The size that WGSL gives a struct with fields of these sizes. Rust packs them with no gap, so the two layouts
/// agree just when their sizes do.
pub const fn lay_out_wgsl(sizes: &[usize]) -> usize {
    let (mut field, mut end, mut widest) = (0, 0usize, 4);
    while field < sizes.len() {
        let alignment = if sizes[field] > 8 { 16 } else { sizes[field] };
        end = end.next_multiple_of(alignment) + sizes[field];
        widest = if alignment > widest { alignment } else { widest };
        field += 1;
    }
    end.next_multiple_of(widest)
}

#[cfg(test)]
mod tests {
    use super::lay_out_wgsl;

    #[test]
    fn sizes_are_nagas() {
        let kinds = [("f32", 4), ("vec2u", 8), ("vec3f", 12), ("vec4i", 16), ("mat4x4f", 64)];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let fields: Vec<_> = (0..rng.usize(1..7)).map(|_| rng.choice(kinds).unwrap()).collect();
            let members: String = fields.iter().zip(0..).map(|((kind, _), n)| format!("m{n}: {kind},")).collect();
            let module = naga::front::wgsl::parse_str(&format!("struct S {{ {members} }}")).unwrap();
            let size = module.types.iter().last().unwrap().1.inner.size(module.to_ctx());
            assert_eq!(
                lay_out_wgsl(&fields.iter().map(|field| field.1).collect::<Vec<_>>()),
                size as usize,
                "{members}"
            );
        }
    }
}
