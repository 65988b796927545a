//! A batch's plan on the device. Each list is sent once, and all that can go together do.

use std::borrow::Cow;
use std::sync::{Arc, PoisonError};

use burn_cubecl::CubeDevice;

use super::device::{Buffer, Gpu, narrowed};
use crate::kernels::windows::Windows;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum List {
    /// Where each sequence's items start, and last of all their number.
    Offsets,
    Ids,
    /// The two lists of [`Slots`](crate::plan::Slots).
    Distinct,
    Slots,
    /// The two lists of [`Groups`](crate::plan::Groups).
    Order,
    Runs,
}

/// What the gradient of the rows needs.
pub(super) const BACKWARD: [List; 3] = [List::Order, List::Runs, List::Distinct];

impl List {
    fn of(self, windows: &Windows) -> Cow<'_, [u32]> {
        let ids = windows.ids.values();
        match self {
            Self::Offsets => narrowed(windows.ids.offsets()).into(),
            Self::Ids => ids.into(),
            Self::Distinct => windows.distinct().into(),
            Self::Slots => windows.slots().of_items.as_slice().into(),
            Self::Order => windows.plan.groups(ids).order.as_slice().into(),
            Self::Runs => windows.plan.groups(ids).runs.as_slice().into(),
        }
    }
}

struct Sent {
    device: CubeDevice,
    lists: Vec<(List, Buffer)>,
}

/// The `wanted` lists for a backward pass.
pub(super) fn send<const N: usize>(gpu: &Gpu, windows: &Windows, wanted: [List; N]) -> [Buffer; N] {
    transfer(gpu, windows, wanted, &[], None).0
}

/// The `wanted` lists for a forward pass, and one of the layer's `own`.
///
/// If the rows will get a gradient, its lists go along, or else another thread works them out meanwhile.
pub(super) fn send_forward<const N: usize>(
    gpu: &Gpu,
    windows: &Arc<Windows>,
    wanted: [List; N],
    own: Option<&[u32]>,
    sums_gradient: bool,
) -> ([Buffer; N], Option<Buffer>) {
    let is_planned = windows.plan.has_groups();
    let sent = transfer(gpu, windows, wanted, if sums_gradient && is_planned { &BACKWARD } else { &[] }, own);
    if sums_gradient && !is_planned {
        let windows = windows.clone();
        rayon::spawn(move || {
            windows.plan.groups(windows.ids.values());
        });
    }
    sent
}

fn transfer<const N: usize>(
    gpu: &Gpu,
    windows: &Windows,
    wanted: [List; N],
    early: &[List],
    own: Option<&[u32]>,
) -> ([Buffer; N], Option<Buffer>) {
    // A panic elsewhere leaves nothing there, or whole lists.
    let mut kept = windows.plan.sent.lock().unwrap_or_else(PoisonError::into_inner);
    let earlier = kept.take().and_then(|sent| sent.downcast::<Sent>().ok());
    let mut lists = earlier.filter(|sent| sent.device == gpu.device).map_or(Vec::new(), |sent| sent.lists);
    let mut missing = Vec::new();
    for list in wanted.iter().chain(early) {
        if !missing.contains(list) && lists.iter().all(|(sent, _)| sent != list) {
            missing.push(*list);
        }
    }
    let values = Vec::from_iter(missing.iter().map(|list| list.of(windows)));
    let mut buffers = gpu.upload_all(&Vec::from_iter(values.iter().map(|values| &**values).chain(own)));
    let own = own.and_then(|_| buffers.pop());
    lists.extend(missing.into_iter().zip(buffers));
    let find = |list| lists.iter().find(|(sent, _)| *sent == list).expect("it was sent above").1.clone();
    let found = wanted.map(find);
    *kept = Some(Box::new(Sent { device: gpu.device.clone(), lists }));
    (found, own)
}
