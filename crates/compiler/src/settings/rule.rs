use globset::{GlobBuilder, GlobMatcher};
use unicode_normalization::UnicodeNormalization;

use crate::model::{Error, Note, NoteKind, check_unquoted};

/// A value for all names, or for those that match a glob. Of several rules that match, the last counts.
#[derive(Clone, Debug)]
pub struct Rule<T> {
    glob: Option<GlobMatcher>,
    pub(crate) value: T,
}

impl<T> Rule<T> {
    /// A rule for every name.
    pub fn all(value: T) -> Self {
        Self { glob: None, value }
    }

    /// A rule for the names that match `glob` in any letter case, where `*` also crosses folders.
    pub fn matching(glob: &str, value: T) -> Result<Self, Error> {
        let glob = glob.replace('\\', "/").nfc().collect::<String>();
        let glob = GlobBuilder::new(&glob).case_insensitive(true).build();
        Ok(Self { glob: Some(glob.map_err(|error| Error::usage(error.to_string()))?.compile_matcher()), value })
    }

    /// The value of the last rule that matches.
    pub(crate) fn find(rules: &[Self], name: &str) -> Option<T>
    where
        T: Clone,
    {
        Self::find_any(rules, &[name])
    }

    /// The value of the last rule that matches any of a thing's names.
    pub(crate) fn find_any(rules: &[Self], names: &[impl AsRef<str>]) -> Option<T>
    where
        T: Clone,
    {
        rules.iter().rfind(|rule| names.iter().any(|name| rule.matches(name.as_ref()))).map(|rule| rule.value.clone())
    }

    /// The value for a thing that may have a value of its own, which only a rule with a glob overrides.
    pub(crate) fn find_over(rules: &[Self], name: &str, own: Option<T>) -> Option<T>
    where
        T: Clone,
    {
        let applies = |rule: &&Self| rule.matches(name) && (own.is_none() || rule.glob.is_some());
        rules.iter().rfind(applies).map(|rule| rule.value.clone()).or(own)
    }

    /// A note for each glob that matches none of the names, since that is usually a slip.
    pub(crate) fn unused<'a>(
        rules: &[Self],
        flag: &str,
        names: impl Iterator<Item = &'a str> + Clone,
    ) -> impl Iterator<Item = Note> {
        let unused = rules.iter().filter(move |rule| !names.clone().any(|name| rule.matches(name)));
        unused
            .filter_map(Self::glob)
            .map(move |glob| format!("--{flag} {glob} matches nothing; `marquetry inspect --list` shows the names"))
            .map(|message| Note::new(NoteKind::UnusedRule, message))
    }

    pub(crate) fn glob(&self) -> Option<&str> {
        self.glob.as_ref().map(|matcher| matcher.glob().glob())
    }

    pub(crate) fn matches(&self, name: &str) -> bool {
        self.glob.as_ref().is_none_or(|glob| glob.is_match(name))
    }

    /// Reads `VALUE` or `GLOB=VALUE`.
    pub(super) fn parser(value: fn(&str) -> Result<T, String>) -> impl Fn(&str) -> Result<Self, String> + Clone {
        move |text| match check_unquoted(text).map(|()| text.rsplit_once('='))? {
            None => value(text).map(Self::all),
            Some((glob, text)) => Self::matching(glob.trim(), value(text)?).map_err(|error| error.to_string()),
        }
    }
}

impl Rule<()> {
    /// Reads a bare glob, for a flag that only picks names.
    pub(crate) fn names(glob: &str) -> Result<Self, String> {
        check_unquoted(glob)?;
        Self::matching(glob.trim(), ()).map_err(|error| error.to_string())
    }
}

impl<T: PartialEq> PartialEq for Rule<T> {
    fn eq(&self, other: &Self) -> bool {
        self.glob() == other.glob() && self.value == other.value
    }
}
