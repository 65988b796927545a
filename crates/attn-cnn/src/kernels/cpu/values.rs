//! Flex's tensors as the kernels take them: contiguous.

use burn::backend::flex::{FlexDevice, FlexTensor};
use burn::backend::{Flex, TensorMetadata};
use burn::tensor::Shape;

use super::pages::keep_freed_pages;
use crate::kernels::bridge::Values;

impl Values for FlexTensor {
    type Backend = Flex;

    fn suit(_: &FlexDevice) -> bool {
        true
    }

    fn open(tensor: Self) -> Self {
        keep_freed_pages();
        tensor.to_contiguous()
    }

    fn wrap(self, shape: Shape) -> Self {
        debug_assert_eq!(self.shape(), shape);
        self
    }

    fn matrix_shape(&self) -> Shape {
        self.shape()
    }
}
