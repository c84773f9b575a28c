use std::{fmt, str::FromStr};

use super::Rule;

/// A look that is asked for by name. It is parsed from, and shown as, `[FILE:]NAME=LAYER,LAYER,-LAYER`.
#[derive(Clone, Debug, PartialEq)]
pub struct ListedLook {
    pub(crate) file: Option<Rule<()>>,
    pub(crate) name: String,
    /// Layers to show, and after a `-` layers to hide. The first may be a layer comp.
    pub(crate) picks: Vec<String>,
}

impl FromStr for ListedLook {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const EXPECTED: &str = "expected a name and its layers, as in happy=smile,open or hero:happy=smile,-hat";
        let (name, picks) = text.split_once('=').ok_or(EXPECTED)?;
        let (file, name) = name.rsplit_once(':').map_or((None, name), |(file, name)| (Some(file), name));
        let picks: Vec<String> = picks.split(',').map(str::trim).filter(|it| !it.is_empty()).map(Into::into).collect();
        if name.trim().is_empty() || picks.is_empty() && file.is_none() {
            return Err(EXPECTED.into());
        }
        Ok(Self { file: file.map(Rule::names).transpose()?, name: name.trim().into(), picks })
    }
}

impl fmt::Display for ListedLook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.iter().filter_map(Rule::glob).try_for_each(|file| write!(f, "{file}:"))?;
        write!(f, "{}={}", self.name, self.picks.join(","))
    }
}
