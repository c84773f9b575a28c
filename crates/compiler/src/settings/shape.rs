//! The shape of a flag's value, read off the type that it is parsed into.

use std::any::TypeId;

use clap::Arg;
use marquetry_atlas::Borders;
use marquetry_layout::Size;

use super::{ListedLook, MapSource, Pivot, Rename, Role, Rule};
use crate::export::{PageFilter, Wrap};

#[derive(Clone, Copy)]
pub(crate) struct ValueShape {
    /// Whether the value may be `GLOB=VALUE` or `NAME=VALUE`.
    pub(crate) takes_pairs: bool,
    /// What stands between the parts of a value.
    pub(crate) separator: &'static str,
}

impl ValueShape {
    pub(crate) fn of(flag: &Arg) -> Self {
        let is_any = |types: &[TypeId]| types.iter().any(|&id| flag.get_value_parser().type_id() == id);
        let takes_pairs = is_any(&[
            TypeId::of::<ListedLook>(),
            TypeId::of::<MapSource>(),
            TypeId::of::<Rename>(),
            TypeId::of::<Rule<bool>>(),
            TypeId::of::<Rule<Borders>>(),
            TypeId::of::<Rule<f32>>(),
            TypeId::of::<Rule<PageFilter>>(),
            TypeId::of::<Rule<Pivot>>(),
            TypeId::of::<Rule<Role>>(),
            TypeId::of::<Rule<Size>>(),
            TypeId::of::<Rule<String>>(),
            TypeId::of::<Rule<u32>>(),
            TypeId::of::<Rule<Wrap>>(),
        ]);
        Self {
            takes_pairs,
            separator: if is_any(&[TypeId::of::<Size>(), TypeId::of::<Rule<Size>>()]) { "x" } else { "," },
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command};

    use super::*;
    use crate::settings::{BakeSettings, Settings};

    /// A new kind of rule that is missing from the list above fails here.
    #[test]
    fn every_flag_has_the_shape_that_its_help_shows() {
        for command in [Settings::augment_args, BakeSettings::augment_args].map(|augment| augment(Command::new("any")))
        {
            for (flag, names) in command.get_arguments().filter_map(|flag| Some((flag, flag.get_value_names()?))) {
                let shape = ValueShape::of(flag);
                assert_eq!(
                    (shape.takes_pairs, shape.separator == "x"),
                    (names[0].contains('='), names[0].contains("WxH")),
                    "{names:?}"
                );
            }
        }
    }
}
