//! The bytes behind uniforms, which scripts write one value at a time.

use std::ops::Range;

use rustc_hash::FxHashMap;
use snout_compiler::reflection::{Block, Descriptor, NumericType, Placement};
use snout_device::{BufferId, Resource};

use super::Result;
use super::bindings::bind;
use crate::session::{Name, PipelineId, Session};

/// The contents of a program's uniform blocks. Blocks with one descriptor share theirs, and so do
/// those of push constants, which have none.
pub(super) struct BlockContents {
    contents: Vec<(Option<Descriptor>, Staged)>,
    /// For each block, the index of its contents.
    indices: Vec<usize>,
}

impl BlockContents {
    pub(super) fn new(blocks: &[Block]) -> Self {
        let mut sizes = Vec::new();
        let mut by_descriptor = FxHashMap::default();
        let mut indices = Vec::with_capacity(blocks.len());
        for block in blocks {
            let index = *by_descriptor.entry(block.descriptor).or_insert(sizes.len());
            if index == sizes.len() {
                sizes.push((block.descriptor, 0));
            }
            sizes[index].1 = block.size.max(sizes[index].1);
            indices.push(index);
        }
        let zeros = |(descriptor, size)| (descriptor, Staged::new(vec![0; size as usize]));
        let contents = sizes.into_iter().map(zeros).collect();
        BlockContents { contents, indices }
    }

    /// Those of the block with this index.
    pub(super) fn of(&mut self, block: usize) -> &mut Staged {
        &mut self.contents[self.indices[block]].1
    }

    /// Brings the session's buffers and push constants up to date, and binds them.
    pub(super) fn bind(
        &mut self,
        session: &mut Session<'_, '_>,
        pipeline: PipelineId,
    ) -> Result<()> {
        for (descriptor, staged) in &mut self.contents {
            match *descriptor {
                Some(descriptor) => {
                    let resource = Resource::UniformBuffer(staged.upload(session)?);
                    bind(session.bindings(pipeline), descriptor, resource);
                }
                None => session
                    .bindings(pipeline)
                    .push_constants
                    .clone_from(&staged.bytes),
            }
        }
        Ok(())
    }
}

/// A buffer that is written here, and copied to the device before a draw.
pub(super) struct Staged {
    pub(super) bytes: Vec<u8>,
    buffer: Option<BufferId>,
    /// Covers the bytes that the device does not have yet.
    stale: Option<Range<usize>>,
}

impl Staged {
    pub(super) fn new(bytes: Vec<u8>) -> Self {
        Staged {
            stale: Some(0..bytes.len()),
            bytes,
            buffer: None,
        }
    }

    /// What would land past the end is dropped.
    pub(super) fn write(&mut self, offset: usize, bytes: &[u8]) {
        let end = offset + bytes.len();
        if let Some(place) = self.bytes.get_mut(offset..end) {
            place.copy_from_slice(bytes);
            let stale = self.stale.get_or_insert(offset..end);
            *stale = stale.start.min(offset)..stale.end.max(end);
        }
    }

    pub(super) fn write_value(
        &mut self,
        place: &Placement,
        element: u32,
        ty: NumericType,
        mut values: impl Iterator<Item = u64>,
    ) {
        let mut place = *place;
        place.row_major &= ty.columns > 1;
        for column in 0..ty.columns.into() {
            for (row, bits) in (0..ty.rows.into()).zip(&mut values) {
                let offset = place.offset_of(ty.scalar, element, column, row) as usize;
                self.write(offset, &bits.to_le_bytes()[..ty.scalar.size() as usize]);
            }
        }
    }

    pub(super) fn upload(&mut self, session: &mut Session<'_, '_>) -> Result<BufferId> {
        let buffer = match self.buffer {
            Some(buffer) => buffer,
            None => session.create_buffer(Name::new("uniforms"), self.bytes.len() as u64)?,
        };
        self.buffer = Some(buffer);
        if let Some(stale) = self.stale.take() {
            session.write_buffer(buffer, stale.start as u64, &self.bytes[stale])?;
        }
        Ok(buffer)
    }
}
