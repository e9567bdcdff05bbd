//! The same shapes and options, with other data.

use super::{Inputs, World};
use crate::{
    record::{Options, Role},
    support::{error::Result, input::Source, run::Run},
};
use std::io::Cursor;

impl World {
    /// The world that these N-Quads would give on stdin, with the same labels, ids and digest. [`World::new`] is far
    /// cheaper. The shapes' files are not read again, nor warned of again.
    pub fn with_data(&self, quads: Vec<u8>, run: Run) -> Result<Self> {
        let terms = self.terms();
        let text = |role| (role, self.quads_of(role).map(|quad| terms.line(quad) + "\n").collect());
        let inputs = Inputs {
            data: vec![Source::stream("the populated graph", Cursor::new(quads))],
            options: Options { format: None, ..self.options.clone() },
            embedded: [Role::Shapes, Role::Ontology].map(text).into(),
            prefixes: self.prefixes.clone(),
            skipped_before: Some(self.shapes().skipped.iter().cloned().collect()),
            ..Inputs::default()
        };
        let mut world = Self::load(inputs, run.quietly())?;
        world.paths.clone_from(&self.paths);
        world.paths.remove(&Role::Data);
        let schema = world.schema_mut();
        schema.options.format = self.options.format;
        schema.prefixes = self.prefixes.clone();
        Ok(world)
    }
}
