//! The way to a tensor's buffer and back, with burn's `fusion` and without.
//!
//! Any crate in a build can turn `fusion` on, which changes the type that `Cube` names and none of our features.
//! So callers write `Cube::open`, and the compiler picks the implementation for that type.

use std::any::Any;

use burn::backend::Backend;
use burn::backend::tensor::FloatTensor;
use burn_cubecl::CubeBackend;
use burn_cubecl::tensor::CubeTensor;
use burn_fusion::stream::StreamId;
use burn_fusion::{Fusion, FusionBackend, NoOp, get_client};
use burn_ir::{InitOperationIr, OperationIr, OperationOutput};

pub(super) trait Buffers: Backend {
    /// The tensor's values, once all that computes them is queued on the device.
    fn open(tensor: FloatTensor<Self>) -> CubeTensor;

    fn wrap(tensor: CubeTensor) -> FloatTensor<Self>;
}

impl Buffers for CubeBackend {
    fn open(tensor: CubeTensor) -> CubeTensor {
        tensor
    }

    fn wrap(tensor: CubeTensor) -> CubeTensor {
        tensor
    }
}

/// Generic, because `CubeBackend` is a `FusionBackend` only in a build with `fusion`.
impl<B: FusionBackend> Buffers for Fusion<B> {
    fn open(tensor: FloatTensor<Self>) -> CubeTensor {
        same_type(tensor.client.clone().resolve_tensor_float::<B>(tensor))
    }

    fn wrap(tensor: CubeTensor) -> FloatTensor<Self> {
        let client = get_client::<B>(&same_type(tensor.device.clone()));
        let shape = tensor.meta.shape().clone();
        let dtype = tensor.dtype;
        let handle = B::float_tensor_handle(same_type(tensor));
        let init = InitOperationIr::create(shape, dtype, || client.register_tensor_handle(handle));
        client.register(StreamId::current(), OperationIr::Init(init), NoOp::<B>::new()).output()
    }
}

fn same_type<From: 'static, To: 'static>(value: From) -> To {
    let mut value = Some(value);
    let same = (&mut value as &mut dyn Any).downcast_mut::<Option<To>>();
    same.and_then(Option::take).expect("the backend under `Cube`'s fusion is `CubeBackend`")
}
