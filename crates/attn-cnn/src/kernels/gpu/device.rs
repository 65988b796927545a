//! A GPU, its memory, and the size of a launch.

use burn::tensor::{Bytes, DType, Shape};
use burn_cubecl::CubeDevice;
use burn_cubecl::tensor::CubeTensor;
use burn_fusion::stream::StreamId;
use cubecl::prelude::*;
use cubecl::server::Handle;

use crate::kernels::reason::Reason;

/// The units of a cube, where a kernel does not say otherwise.
pub(super) const UNITS: usize = 256;
/// WebGPU's least limits, which the kernels keep to.
const SHARED_BYTES: usize = 16 << 10;
const BINDINGS: usize = 7;
const CUBES_A_SIDE: usize = 65_535;
/// A layer over fewer values is done sooner than a submission of its own is made.
const WORTH_STARTING: usize = 1 << 20;

/// Refuses CubeCL's runtime for CPUs, and an adapter below WebGPU's limits.
pub(crate) fn check(device: &CubeDevice) -> Result<(), Reason> {
    if matches!(device, CubeDevice::Cpu(_)) {
        return Err(Reason::Backend { device: format!("{device:?}") });
    }
    let client = device.client();
    let limits = &client.properties().hardware;
    let needs = [
        ("threads in a workgroup", UNITS, limits.max_units_per_cube.min(limits.max_cube_dim.0) as usize),
        ("bytes of shared memory", SHARED_BYTES, limits.max_shared_memory_size),
        ("storage buffers", BINDINGS, limits.max_bindings as usize),
    ];
    match needs.into_iter().find(|(_, needed, allowed)| allowed < needed) {
        Some((what, needed, allowed)) => Err(Reason::Adapter { what, needed, allowed }),
        None => Ok(()),
    }
}

/// Four-byte values on the device.
#[derive(Clone)]
pub(super) struct Buffer(pub Handle);

impl Buffer {
    pub fn arg(&self) -> BufferArg {
        // SAFETY: the length is the handle's own.
        unsafe { BufferArg::from_raw_parts(self.0.clone(), self.0.size_in_used() as usize / 4) }
    }
}

#[derive(Clone)]
pub(super) struct Gpu {
    pub client: Client,
    pub device: CubeDevice,
}

impl Gpu {
    pub fn of(tensor: &CubeTensor) -> Self {
        Self { client: tensor.client.clone(), device: tensor.device.clone() }
    }

    /// Room for `count` values, which are whatever was there before.
    pub fn stale(&self, count: usize) -> Buffer {
        assert!(u32::try_from(count).is_ok(), "{count} values are more than a GPU buffer holds");
        // wgpu cannot bind an empty buffer.
        Buffer(self.client.empty(count.max(4) * 4))
    }

    /// Sends the lists in one transfer, because each transfer ends a batch of launches.
    pub fn upload<const N: usize>(&self, lists: [&[u32]; N]) -> [Buffer; N] {
        let mut buffers = self.upload_all(&lists).into_iter();
        lists.map(|_| buffers.next().expect("each list has a buffer"))
    }

    pub fn upload_all(&self, lists: &[&[u32]]) -> Vec<Buffer> {
        if lists.is_empty() {
            return Vec::new();
        }
        let alignment = (self.client.properties().memory.alignment as usize / 4).max(1);
        let room = |list: &&[u32]| list.len().max(1).next_multiple_of(alignment);
        let total: usize = lists.iter().map(room).sum();
        let mut all = Vec::with_capacity(total);
        let mut places = Vec::new();
        for list in lists {
            let start = all.len();
            all.extend_from_slice(list);
            all.resize(start + room(list), 0);
            places.push(start..all.len());
        }
        let handle = self.client.create(Bytes::from_elems(all));
        let part = |place: std::ops::Range<usize>| {
            let before = 4 * place.start as u64;
            let after = 4 * (total - place.end) as u64;
            Buffer(handle.clone().offset_start(before).offset_end(after))
        };
        places.into_iter().map(part).collect()
    }

    /// Hands what is queued to the device. It returns when the launches are encoded, not when they are done.
    pub fn submit(&self) {
        // A failure also marks the buffers concerned, and is reported when one is read.
        let _ = self.client.flush();
    }

    /// Lets the device start on a layer that wrote this many values, if that is much; CubeCL would wait for 32
    /// launches. Another thread waits for the encoding.
    pub fn start_after(&self, values: usize) {
        if values >= WORTH_STARTING {
            let gpu = self.clone();
            let stream = StreamId::current();
            rayon::spawn(move || stream.executes(|| gpu.submit()));
        }
    }

    pub fn tensor(&self, buffer: Buffer, shape: Shape) -> CubeTensor {
        CubeTensor::new_contiguous(self.client.clone(), self.device.clone(), shape, buffer.0, DType::F32)
    }
}

/// At least `count` cubes, numbered by `CUBE_POS`.
pub(super) fn cubes(count: usize) -> CubeCount {
    let rows = count.div_ceil(CUBES_A_SIDE).max(1);
    CubeCount::Static(count.div_ceil(rows).max(1) as u32, rows as u32, 1)
}

/// Cubes of [`units`] with at least `count` units in all, numbered by [`position`].
pub(super) fn cubes_for(count: usize) -> CubeCount {
    cubes(count.div_ceil(UNITS))
}

pub(super) fn units() -> CubeDim {
    CubeDim::new_1d(UNITS as u32)
}

#[cube]
pub(super) fn position() -> usize {
    CUBE_POS * UNITS + UNIT_POS as usize
}

/// Places and counts as the kernels read them.
pub(super) fn narrowed(values: &[usize]) -> Vec<u32> {
    values.iter().map(|&value| value as u32).collect()
}
