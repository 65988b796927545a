//! Takes one step of gradient descent through ACNN, on each backend in the build.

use attn_cnn::{AcnnConfig, EmbeddingConfig, Error, Sequences};
use burn::tensor::Device;

fn step(device: Device) -> Result<[f32; 2], Error> {
    let device = device.autodiff();
    let mut embedding = EmbeddingConfig::new(50, 8).init(0, &device)?;
    let acnn = AcnnConfig::new(8, 4).init(0, &device)?;
    let sentences: Sequences<u32> = [vec![5, 17, 4, 9], vec![8], vec![]].into_iter().collect();

    let before = acnn.forward(&embedding.forward(&sentences)).square().sum();
    let gradient = embedding.weight.grad(&before.backward()).expect("the table has a gradient");
    embedding.weight = embedding.weight.map(|table| (table.inner() - gradient * 0.1).autodiff());
    let after = acnn.forward(&embedding.forward(&sentences)).square().sum();
    Ok([before, after].map(|loss| loss.into_scalar()))
}

fn main() -> Result<(), Error> {
    let [before, after] = step(Device::flex())?;
    println!("flex: the loss went from {before} to {after}");
    assert!(after < before);
    #[cfg(feature = "ndarray")]
    {
        #[allow(deprecated)]
        let [_, other] = step(Device::ndarray())?;
        println!("ndarray: it went to {other}");
        assert!((other - after).abs() < 1e-4 * after);
    }
    Ok(())
}
