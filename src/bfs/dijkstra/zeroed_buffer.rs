//! Zero-filled arrays with an element per cell.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::maze::{OutOfMemory, allocate_zeroed};

const MIN_MAPPED_BYTE_COUNT: usize = 1 << 19;

/// With 4 KiB pages, a long search spends much of its time on page faults and TLB misses. A large
/// buffer is therefore an anonymous mapping that can request huge pages.
#[derive(Debug)]
pub(super) enum ZeroedBuffer<T> {
    Allocated(Vec<T>),
    Mapped(MmapMut),
}

impl<T: Pod> ZeroedBuffer<T> {
    /// A buffer of which a large part will be written.
    pub(super) fn new(len: usize) -> Result<Self, OutOfMemory> {
        let buffer = Self::new_sparse(len)?;
        #[cfg(target_os = "linux")]
        if let Self::Mapped(mapping) = &buffer {
            // The advice is optional: without it the search is only slower.
            let _ = mapping.advise(memmap2::Advice::HugePage);
        }
        Ok(buffer)
    }

    /// A buffer of which only a few pages will be written.
    pub(super) fn new_sparse(len: usize) -> Result<Self, OutOfMemory> {
        let byte_count = len.checked_mul(size_of::<T>()).ok_or(OutOfMemory)?;
        if byte_count < MIN_MAPPED_BYTE_COUNT {
            return allocate_zeroed(len).map(Self::Allocated);
        }
        MmapMut::map_anon(byte_count).map(Self::Mapped).map_err(|_| OutOfMemory)
    }
}

impl<T: Pod> Deref for ZeroedBuffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match self {
            Self::Allocated(elements) => elements,
            Self::Mapped(mapping) => bytemuck::cast_slice(mapping),
        }
    }
}

impl<T: Pod> DerefMut for ZeroedBuffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Allocated(elements) => elements,
            Self::Mapped(mapping) => bytemuck::cast_slice_mut(mapping),
        }
    }
}
