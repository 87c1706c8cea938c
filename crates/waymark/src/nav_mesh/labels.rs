//! What a mesh says about itself beside its polygons. No query reads it, and every format holds it.

use alloc::string::String;
use alloc::sync::Arc;

use landmark::ShardLabel;
use rpds::RedBlackTreeMapSync;

use crate::{DetourError, NavMesh, Result, check};

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Labels {
    pub shard: Option<ShardLabel>,
    /// By the connections' id. Snapshots share all that they have in common.
    pub connection_names: RedBlackTreeMapSync<u32, String>,
}

impl NavMesh {
    /// Which shards of a bake this is; `None` for a whole mesh.
    pub fn shard_label(&self) -> Option<&ShardLabel> {
        self.0.labels.shard.as_ref()
    }

    /// Says that this is part of a bake, or with `None` that it is whole.
    pub fn set_shard_label(&mut self, label: Option<ShardLabel>) -> Result<()> {
        if let Some(ShardLabel { held, count, .. }) = &label
            && (held.is_empty() || held.iter().any(|shard| !(1..=*count).contains(shard)))
        {
            let problem = format_args!("must hold some of the shards from 1 to {count}");
            return Err(DetourError::invalid("label", problem));
        }
        label.iter().try_for_each(|label| {
            check::non_negative("label.min_island_area", label.min_island_area).map(drop)
        })?;
        self.labels_mut().shard = label;
        Ok(())
    }

    /// The name of the off-mesh connections that have this [`id`](crate::OffMeshConnection::id).
    pub fn connection_name(&self, id: u32) -> Option<&str> {
        self.0.labels.connection_names.get(&id).map(String::as_str)
    }

    /// Each id that has a name, in order.
    pub fn connection_names(&self) -> impl DoubleEndedIterator<Item = (u32, &str)> {
        self.0.labels.connection_names.iter().map(|(&id, name)| (id, name.as_str()))
    }

    /// Names the off-mesh connections that have this id, now or later.
    pub fn set_connection_name(&mut self, id: u32, name: impl Into<String>) {
        self.labels_mut().connection_names.insert_mut(id, name.into());
    }

    /// Forgets the name of an id.
    pub fn remove_connection_name(&mut self, id: u32) {
        self.labels_mut().connection_names.remove_mut(&id);
    }

    fn labels_mut(&mut self) -> &mut Labels {
        Arc::make_mut(&mut Arc::make_mut(&mut self.0).labels)
    }
}
