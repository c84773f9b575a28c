//! Reading and writing a buffer's structs four words at a time.
//!
//! A software adapter pays for each access, whatever its width, and does not join neighbouring ones. So `drive`, which is
//! most of a step, sees its buffers as arrays of `vec4u`. No entry point may use both views of one buffer.

use crate::simulation::buffers::Binding;

/// For a struct `Car`, the buffer's second view and `read_car(index)`. If the shaders write it, also
/// `write_car(index, value)`, and `update_car(index, value, before)`, which writes only what differs.
///
/// The struct's fields must be scalars and vectors that fill whole `vec4u`s.
pub(super) fn view(declaration: &str, binding: Binding) -> String {
    let mut tokens = declaration.split([' ', ':', ',', '{', '}', '\n']).filter(|token| !token.is_empty()).skip(1);
    let name = tokens.next().unwrap_or_default();
    let (mut arguments, mut words) = (Vec::new(), Vec::new());
    while let Some((field, kind)) = tokens.next().zip(tokens.next()) {
        let scalar = if kind.contains('f') { "f32" } else { "u32" };
        let width = kind.strip_prefix("vec").and_then(|rest| rest[..1].parse().ok());
        let parts =
            (words.len()..).take(width.unwrap_or(1)).map(|at| format!("bitcast<{scalar}>(q{}[{}])", at / 4, at % 4));
        arguments.push(format!("{kind}({})", parts.collect::<Vec<_>>().join(", ")));
        match width {
            Some(width) => words.extend((0..width).map(|part| format!("{field}[{part}]"))),
            None => words.push(field.to_string()),
        }
    }
    assert!(words.len().is_multiple_of(4), "{name} does not fill whole vectors");

    let (lower, quads) = (name.to_lowercase(), words.len() / 4);
    let each = |line: &dyn Fn(usize) -> String| (0..quads).map(line).collect::<String>();
    let place = |quad: usize| format!("packed_{lower}s[{quads}u * index + {quad}u]");
    let pack = |value: &str, quad: usize| {
        let parts = words[4 * quad..][..4].iter().map(|word| format!("bitcast<u32>({value}.{word})"));
        format!("vec4u({})", parts.collect::<Vec<_>>().join(", "))
    };
    let store = |quad: usize| format!("{} = {};", place(quad), pack("value", quad));
    let access = if binding.is_written() { "read_write" } else { "read" };
    let mut source =
        format!("@group(0) @binding({}) var<storage, {access}> packed_{lower}s: array<vec4u>;\n", binding as u32);
    let loads = each(&|quad| format!("let q{quad} = {};", place(quad)));
    source +=
        &format!("fn read_{lower}(index: u32) -> {name} {{ {loads} return {name}({}); }}\n", arguments.join(", "));
    if binding.is_written() {
        let updates =
            each(&|quad| format!("if any({} != {}) {{ {} }}", pack("value", quad), pack("before", quad), store(quad)));
        source += &format!("fn write_{lower}(index: u32, value: {name}) {{ {} }}\n", each(&store));
        source += &format!("fn update_{lower}(index: u32, value: {name}, before: {name}) {{ {updates} }}\n");
    }
    source
}
