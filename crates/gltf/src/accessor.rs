//! Typed views of a model's numbers.

mod draco;
mod layout;

use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::Range;
use std::slice;

use bytemuck::{cast_slice_mut, pod_read_unaligned};
pub(crate) use draco::{DRACO, decode_draco};
pub(crate) use layout::{AccessorJson, Layout};
use layout::{Format, Sparse};

use crate::element::sealed::Decode;
use crate::store::Store;
use crate::{Component, ComponentType, Element};

/// A list of scalars, vectors or matrices, borrowed from a [`Model`](crate::Model).
///
/// The methods that take an [`Element`] type return `None` if it has another width or cannot hold the numbers.
#[derive(Clone, Copy)]
pub struct Accessor<'m> {
    format: Format,
    count: usize,
    data: &'m [u8],
    stride: usize,
    sparse: Option<Sparse<&'m [u8]>>,
}

impl<'m> Accessor<'m> {
    pub(crate) fn new(layout: &Layout, store: &'m Store) -> Self {
        let sparse = layout.sparse.map(|Sparse { index_type, indices, values }| Sparse {
            index_type,
            indices: store.get(indices),
            values: store.get(values),
        });
        Self { format: layout.format, count: layout.count, data: store.get(layout.data), stride: layout.stride, sparse }
    }

    /// The number of elements.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The number of components in an element.
    pub fn width(&self) -> usize {
        self.format.width
    }

    /// How the components are stored.
    pub fn component_type(&self) -> ComponentType {
        self.format.component_type
    }

    /// Whether the stored integers stand for fractions, from 0 or -1 up to 1.
    pub fn normalized(&self) -> bool {
        self.format.normalized
    }

    /// The elements where they lie, if they are stored as `T`, tightly packed, aligned and not sparse.
    pub fn as_slice<T: Element>(&self) -> Option<&'m [T]> {
        self.plain::<T::Component>().filter(|_| self.suits::<T>()).map(bytemuck::cast_slice)
    }

    /// The elements one by one, however they are stored.
    pub fn iter<T: Element>(&self) -> Option<Elements<'m, T>> {
        self.suits::<T>().then_some(Elements { accessor: *self, left: 0..self.count, element: PhantomData })
    }

    /// All the elements: borrowed if [`as_slice`](Self::as_slice) can, and converted in bulk otherwise.
    pub fn read<T: Element>(&self) -> Option<Cow<'m, [T]>> {
        if let Some(elements) = self.as_slice() {
            return Some(Cow::Borrowed(elements));
        }
        self.suits::<T>().then(|| {
            if self.is_stored_as::<T::Component>() && !self.data.is_empty() {
                let elements = self.data.chunks(self.stride);
                return elements.map(|bytes| pod_read_unaligned::<T>(&bytes[..size_of::<T>()])).collect();
            }
            let mut elements = vec![T::zeroed(); self.count];
            self.fill::<T::Component>(cast_slice_mut(&mut elements));
            Cow::Owned(elements)
        })
    }

    /// All the components in a row. Normalised integers are scaled, and other integers keep their value.
    pub fn to_f32s(&self) -> Vec<f32> {
        self.components().into_owned()
    }

    /// The largest component, for an accessor of unsigned integers that has any.
    pub(crate) fn largest(&self) -> Option<usize> {
        fn largest<C: Component + Ord + Into<u32>>(components: &[C]) -> Option<usize> {
            components.iter().copied().reduce(C::max).map(|value| value.into() as usize)
        }
        match self.component_type() {
            ComponentType::U8 => largest::<u8>(&self.components()),
            ComponentType::U16 => largest::<u16>(&self.components()),
            _ => largest::<u32>(&self.components()),
        }
    }

    pub(crate) fn components<C: Component>(&self) -> Cow<'m, [C]> {
        self.plain().map(Cow::Borrowed).unwrap_or_else(|| {
            let mut components = vec![C::zeroed(); self.count * self.width()];
            self.fill(&mut components);
            Cow::Owned(components)
        })
    }

    fn suits<T: Element>(&self) -> bool {
        size_of::<T>() == self.width() * size_of::<T::Component>() && T::Component::holds(self.component_type())
    }

    /// Whether an element needs no converting, though it may be unaligned or apart from the next.
    fn is_stored_as<C: Component>(&self) -> bool {
        let is_native = cfg!(target_endian = "little") && C::TYPE == self.component_type();
        is_native && self.sparse.is_none() && !self.format.is_padded()
    }

    fn plain<C: Component>(&self) -> Option<&'m [C]> {
        let is_plain = self.is_stored_as::<C>() && self.data.len() == self.count * self.width() * size_of::<C>();
        is_plain.then(|| bytemuck::try_cast_slice(self.data).ok())?
    }

    /// Writes over zeros.
    #[inline(always)]
    fn fill<C: Component>(&self, components: &mut [C]) {
        let width = self.width();
        // Naming the stored type in each arm lets the compiler make a tight loop for it.
        match self.component_type() {
            ComponentType::I8 => self.fill_dense(ComponentType::I8, components),
            ComponentType::U8 => self.fill_dense(ComponentType::U8, components),
            ComponentType::I16 => self.fill_dense(ComponentType::I16, components),
            ComponentType::U16 => self.fill_dense(ComponentType::U16, components),
            ComponentType::U32 => self.fill_dense(ComponentType::U32, components),
            ComponentType::F32 => self.fill_dense(ComponentType::F32, components),
        }
        let mut sparse = self.sparse;
        while let Some(Replacement { index, bytes }) = sparse.as_mut().and_then(|rest| rest.pop(self.format, None)) {
            self.format.decode(bytes, &mut components[index * width..][..width]);
        }
    }

    #[inline(always)]
    fn fill_dense<C: Component>(&self, component_type: ComponentType, components: &mut [C]) {
        let format = Format { component_type, ..self.format };
        if self.stride == format.size && !format.is_padded() {
            return format.decode_run(self.data, components);
        }
        for (bytes, element) in self.data.chunks(self.stride).zip(components.chunks_exact_mut(format.width)) {
            format.decode(bytes, element);
        }
    }
}

impl Format {
    #[inline(always)]
    fn decode<C: Component>(self, bytes: &[u8], element: &mut [C]) {
        if !self.is_padded() {
            return self.decode_run(bytes, element);
        }
        for (bytes, column) in bytes.chunks(self.column_size).zip(element.chunks_mut(self.rows)) {
            self.decode_run(bytes, column);
        }
    }

    #[inline(always)]
    fn decode_run<C: Component>(self, bytes: &[u8], components: &mut [C]) {
        for (bytes, component) in bytes.chunks_exact(self.component_type.size()).zip(components) {
            *component = C::decode(bytes, self.component_type, self.normalized);
        }
    }
}

struct Replacement<'m> {
    index: usize,
    bytes: &'m [u8],
}

impl<'m> Sparse<&'m [u8]> {
    /// Takes the next replacement, unless it is for another element than the one `wanted`.
    fn pop(&mut self, format: Format, wanted: Option<usize>) -> Option<Replacement<'m>> {
        let index = u32::decode(self.indices.get(..self.index_type.size())?, self.index_type, false) as usize;
        if wanted.is_some_and(|wanted| wanted != index) {
            return None;
        }
        self.indices = &self.indices[self.index_type.size()..];
        Some(Replacement { index, bytes: self.values.split_off(..format.size)? })
    }
}

/// The iterator of [`Accessor::iter`]. It allocates nothing.
#[derive(Clone)]
pub struct Elements<'m, T> {
    accessor: Accessor<'m>,
    left: Range<usize>,
    element: PhantomData<T>,
}

impl<T: Element> Iterator for Elements<'_, T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        let index = self.left.next()?;
        let Accessor { format, data, stride, ref mut sparse, .. } = self.accessor;
        let bytes = match sparse.as_mut().and_then(|rest| rest.pop(format, Some(index))) {
            Some(replacement) => replacement.bytes,
            None => data.get(index * stride..).unwrap_or_default(),
        };
        let mut element = T::zeroed();
        format.decode::<T::Component>(bytes, cast_slice_mut(slice::from_mut(&mut element)));
        Some(element)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}

impl<T: Element> ExactSizeIterator for Elements<'_, T> {}
