/// Who made an avatar, and on what terms. The rest of the licence is in [`Model::json`](crate::Model::json).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Meta {
    /// The avatar's name.
    pub name: Option<String>,
    /// The avatar's own version.
    pub version: Option<String>,
    /// Who made it.
    pub authors: Vec<String>,
    /// How to reach them.
    pub contact: Option<String>,
    /// The image that shows the avatar.
    pub thumbnail: Option<usize>,
    /// The licence: its address in 1.0, and a name such as `CC_BY` in 0.x.
    pub license: Option<String>,
    /// The address of further terms.
    pub other_license_url: Option<String>,
    /// Whether commercial use is allowed, to persons at least.
    pub allows_commercial_use: bool,
    /// Whether the avatar may be altered.
    pub modification: Modification,
}

/// Whether an avatar may be altered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Modification {
    /// It may not. This is the default in 1.0. In 0.x it is an `ND` licence, or terms whose address says so.
    Prohibited,
    /// It may, for one's own use.
    Allowed,
    /// It may, and the result may be shared.
    AllowedWithRedistribution,
    /// A 0.x file does not say.
    Unstated,
}

impl Meta {
    /// Whether the licence forbids altering the avatar.
    pub fn forbids_modification(&self) -> bool {
        self.modification == Modification::Prohibited
    }
}
