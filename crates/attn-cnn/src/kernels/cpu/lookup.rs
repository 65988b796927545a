//! Copying rows out of a matrix, with a gradient that touches only those rows.

use std::sync::Arc;

use burn::backend::flex::FlexTensor;
use burn::tensor::{Tensor, TensorData};

use super::matrix::{blocks_of, values};
use super::row_gradient;
use crate::Sequences;
use crate::kernels::bridge::{Operand, Tape, apply};
use crate::kernels::operands::Items;
use crate::plan::Plan;

/// [`crate::Ragged::values`], or `None` if the tensor is not ours to read or there is nothing to read.
pub(crate) fn lookup(input: &Items) -> Option<Tensor<2>> {
    let rows =
        Operand::new(&input.rows).filter(|_| !input.ids.values().is_empty() && input.features() > 0)?;
    let forward = |operands: Vec<FlexTensor>, _| {
        let [_, rows, features] = blocks_of(&operands[0]);
        let table = values(&operands[0]);
        let ids = input.ids.values();
        let mut picked = Vec::with_capacity(ids.len() * features);
        ids.iter().for_each(|&id| picked.extend_from_slice(&table[id as usize * features..][..features]));
        let output = FlexTensor::from_data(TensorData::new(picked, [ids.len(), features]));
        (output, Pass { ids: input.ids.clone(), plan: input.plan.clone(), shape: [rows, features] })
    };
    Some(apply([rows], forward))
}

/// The same items over a matrix of only the rows in use, or `None` if that would save no gradient's work.
pub(crate) fn compacted(input: &Items) -> Option<Items> {
    Operand::<FlexTensor>::new(&input.rows).filter(Operand::is_tracked)?;
    let slots = input.plan.slots(input.ids.values());
    if 2 * slots.distinct.len() > input.rows.dims()[0] {
        return None;
    }
    let used = Sequences::from_iter([slots.distinct.iter().copied()]);
    let rows = lookup(&Items::new(input.rows.clone(), used))?;
    Some(Items::new(rows, Sequences::from_parts(slots.of_items.clone(), input.ids.offsets().to_vec())))
}

struct Pass {
    ids: Arc<Sequences<u32>>,
    plan: Arc<Plan>,
    shape: [usize; 2],
}

impl Tape<FlexTensor> for Pass {
    fn backward(self, gradient: FlexTensor, _: &[bool]) -> Vec<Option<FlexTensor>> {
        let ids = self.ids.values();
        let terms = ids.iter().copied().zip(values(&gradient).chunks_exact(self.shape[1]));
        vec![Some(row_gradient::sum(self.shape, &self.plan.slots(ids).distinct, terms))]
    }
}
