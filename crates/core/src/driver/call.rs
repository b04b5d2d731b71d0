use relevancy_index::{ConnectionId, Error, ObjectId};

/// A call that only one driver, or one of its filters or nodes, understands.
///
/// It is plain data so that a log can hold it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Call {
    /// What to do.
    pub name: String,
    /// The filter or node to do it, or empty for the driver itself.
    pub target: String,
    /// The object that it is about.
    pub object: Option<ObjectId>,
    /// The connection that it is about.
    pub connection: Option<ConnectionId>,
    /// Names, such as those of filters or of a team.
    pub names: Vec<String>,
    /// On or off.
    pub value: bool,
    /// Numbers, such as a place and a radius. They must be finite.
    pub numbers: Vec<f64>,
}

impl Call {
    /// A call with nothing but its name and its target.
    pub fn new(name: &str, target: &str) -> Self {
        Self { name: name.to_owned(), target: target.to_owned(), ..Self::default() }
    }

    /// The same call, for another target.
    #[must_use]
    pub fn to(self, target: &str) -> Self {
        Self { target: target.to_owned(), ..self }
    }

    /// The error for a call that its target does not know, or that lacks an argument.
    pub fn refusal(&self) -> Error {
        let target =
            if self.target.is_empty() { "the driver".into() } else { format!("{:?}", self.target) };
        Error::Refused(format!("{target} has no call {:?} with these arguments", self.name))
    }
}
