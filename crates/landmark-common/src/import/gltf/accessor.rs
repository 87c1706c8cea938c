//! Reads an accessor of any component type, interleaved, normalised or sparse, as plain numbers.

use alloc::format;
use alloc::vec::Vec;

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::document::{Document, size};
use super::{MAX_ELEMENTS, invalid};
use crate::MeshError;

/// The elements of an accessor that must have `N` components. `f64` holds each type exactly.
pub(super) fn read<const N: usize>(
    document: &Document,
    index: Index<Accessor>,
) -> Result<Vec<[f64; N]>, MeshError> {
    read_first(document, index, document.get(index, "accessor")?.count.0)
}

/// The first `count` elements, which it must have.
pub(super) fn read_first<const N: usize>(
    document: &Document,
    index: Index<Accessor>,
    count: u64,
) -> Result<Vec<[f64; N]>, MeshError> {
    let accessor = document.get(index, "accessor")?;
    if accessor.count.0 < count {
        let found = accessor.count.0;
        return Err(invalid(format!(
            "accessor {index} has {found} elements, but {count} are needed"
        )));
    }
    let component = match (accessor.component_type, accessor.type_) {
        (Valid(GenericComponentType(component)), Valid(kind)) if kind.multiplicity() == N => {
            component
        }
        _ => return Err(invalid(format!("accessor {index} does not hold sets of {N} numbers"))),
    };
    let reader = Reader { document, index, component, normalized: accessor.normalized };
    let mut elements = match accessor.buffer_view {
        Some(view) => reader.run(view, accessor.byte_offset.unwrap_or_default().0, count),
        None => zeros(count),
    }?;
    if let Some(sparse) = &accessor.sparse {
        reader.substitute(sparse, accessor.count.0, &mut elements)?;
    }
    Ok(elements)
}

fn zeros<const N: usize>(count: u64) -> Result<Vec<[f64; N]>, MeshError> {
    let mut elements = Vec::new();
    if count > MAX_ELEMENTS || elements.try_reserve_exact(size(count)).is_err() {
        return Err(MeshError::SceneTooLarge { count, max: MAX_ELEMENTS });
    }
    elements.resize(size(count), [0.0; N]);
    Ok(elements)
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    document: &'a Document<'a>,
    index: Index<Accessor>,
    component: ComponentType,
    normalized: bool,
}

impl Reader<'_> {
    /// `count` elements, from `offset` bytes into a view.
    fn run<const N: usize>(
        self,
        view: Index<View>,
        offset: u64,
        count: u64,
    ) -> Result<Vec<[f64; N]>, MeshError> {
        let (bytes, stride) = self.document.view(view)?;
        let width = self.component.size();
        let bytes = bytes.get(size(offset)..).unwrap_or_default();
        let stride = stride.unwrap_or(width * N).max(width * N);
        let elements = bytes.chunks(stride).filter(|element| element.len() >= width * N);
        let decode = |element: &[u8]| core::array::from_fn(|k| self.decode(&element[k * width..]));
        let elements: Vec<_> = elements.take(size(count)).map(decode).collect();
        if elements.len() < size(count) {
            let (index, found) = (self.index, elements.len());
            let detail = format!("accessor {index} has data for {found} of its {count} elements");
            return Err(invalid(detail));
        }
        Ok(elements)
    }

    /// The component at the start of `b`, which is long enough.
    fn decode(self, b: &[u8]) -> f64 {
        let (value, full_scale) = match self.component {
            ComponentType::I8 => (f64::from(b[0].cast_signed()), 127.0),
            ComponentType::U8 => (f64::from(b[0]), 255.0),
            ComponentType::I16 => (f64::from(i16::from_le_bytes([b[0], b[1]])), 32_767.0),
            ComponentType::U16 => (f64::from(u16::from_le_bytes([b[0], b[1]])), 65_535.0),
            ComponentType::U32 => return f64::from(u32::from_le_bytes([b[0], b[1], b[2], b[3]])),
            ComponentType::F32 => return f64::from(f32::from_le_bytes([b[0], b[1], b[2], b[3]])),
        };
        if self.normalized { (value / full_scale).max(-1.0) } else { value }
    }

    fn substitute<const N: usize>(
        self,
        sparse: &Sparse,
        full_count: u64,
        elements: &mut [[f64; N]],
    ) -> Result<(), MeshError> {
        let Sparse { count, indices, values, .. } = sparse;
        let bad = || invalid(format!("accessor {} has bad sparse indices", self.index));
        let Valid(IndexComponentType(component)) = indices.component_type else {
            return Err(bad());
        };
        let places = Self { component, normalized: false, ..self };
        let places = places.run(indices.buffer_view, indices.byte_offset.0, count.0)?;
        let values = self.run(values.buffer_view, values.byte_offset.0, count.0)?;
        for ([place], value) in places.into_iter().zip(values) {
            match elements.get_mut(place as usize) {
                Some(element) => *element = value,
                None if (place as u64) < full_count => {}
                None => return Err(bad()),
            }
        }
        Ok(())
    }
}
