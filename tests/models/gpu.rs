//! What only wgpu has: an adapter to choose, and work cut up into workgroups and launches.

use attn_cnn::{EmbeddingConfig, GridConvConfig, Kernels, Matching, ParamSource};
use burn::tensor::{Device, DeviceKind, Tensor};
use paper_train::{Adam, DeviceChoice, cross_entropy};

use crate::in_burn::alone;
use crate::support::layer::{Case, Form, Kind, POOLINGS, every_kind, large};
use crate::support::{Backend, assert_close, assert_gradients_close, values};

/// Several tiles each way, sums over many strips, and ids so frequent that their runs are cut into pieces.
/// The pass before leaves NaN in the memory that is used again.
#[test]
fn large_batches_match_the_cpu_whatever_the_buffers_held() {
    let attentive = large(Kind::Acnn(POOLINGS[0], vec![3]), Form::Ids(50));
    let wide = Case { inputs: 70, outputs: 133, lengths: vec![70, 0, 2, 9], ..attentive };
    let long = Case { lengths: vec![3000, 1], inputs: 5, outputs: 3, ..large(Kind::Lstm, Form::Ids(9)) };
    // The largest state that the LSTM's kernel takes, and the first that it leaves to the portable path.
    let states = [256, 257].map(|outputs| Case { lengths: vec![2], outputs, ..long.clone() });
    for case in every_kind().map(|kind| large(kind, Form::Ids(9))).chain([wide, long]).chain(states) {
        let poisoned = case.run_on(&Backend::Wgpu.device(), Kernels::Auto, f32::NAN);
        assert!(poisoned.output.iter::<f32>().any(f32::is_nan), "{:?} swallows NaN", case.kind);
        let outcome = case.run(Backend::Wgpu);
        outcome.assert_close_to(&case.run(Backend::Fused));
        assert!(outcome == case.run(Backend::Wgpu), "{:?} does not repeat", case.kind);
    }
}

/// Pooling takes two stages and the LSTM several launches. The lengths lie on and around the bounds of both.
#[test]
fn long_sequences_match_the_cpu() {
    for kind in every_kind() {
        let lengths = vec![0, 130, 1, 128, 700, 0, 258, 129, 256, 16, 257, 0];
        let case = Case { lengths, inputs: 5, outputs: 6, ..large(kind, Form::Ids(700)) };
        case.run(Backend::Wgpu).assert_close_to(&case.run(Backend::Fused));
    }
}

/// A launch has at most 65,535 workgroups a side, and the LSTM takes one for each sequence.
#[test]
fn a_launch_of_more_workgroups_than_fit_one_side_matches_the_cpu() {
    let mut lengths = vec![1; 70_001];
    lengths[70_000] = 2;
    let case = Case { lengths, inputs: 2, outputs: 2, ..large(Kind::Lstm, Form::Ids(50)) };
    case.run(Backend::Wgpu).assert_close_to(&case.run(Backend::Fused));
}

/// More values than there are units, so that each unit takes several.
#[test]
fn a_large_loss_and_update_match_the_cpu() {
    let [actual, expected] = [Backend::Wgpu, Backend::Fused].map(|backend| {
        let mut table = EmbeddingConfig::new(140_001, 2).init(0, &backend.device()).unwrap();
        let (mut adam, mut figures) = (Adam::new(0.1, 0.01), Vec::new());
        for period in [2, 3] {
            let loss =
                cross_entropy(table.weight.val() * 30.0, (0..140_001).map(|row| (row % period == 0, 0.5)));
            let norm;
            (table, norm) = adam.step(table, (loss.clone() * 3.0).backward());
            figures.extend([values(loss), values(norm)]);
        }
        figures.push(values(table.weight.val()));
        figures
    });
    actual.iter().zip(&expected).for_each(|(actual, expected)| assert_close("figures", actual, expected));
}

/// Hundreds of grids, and words frequent enough that their runs are cut into pieces.
#[test]
fn many_grids_match_the_cpu() {
    let [actual, expected] = [Backend::Wgpu, Backend::Fused].map(|backend| {
        let mut source = ParamSource::seeded(1, &backend.device());
        let table = EmbeddingConfig::new(23, 9).build("words", &mut source).unwrap();
        let conv = GridConvConfig::new(1, 5, 3, [2, 3]).build("conv", &mut source).unwrap();
        let side = |step: u32| {
            let sentence = |pair: u32| (0..pair * step % 9).map(move |at| (pair + at * step) % 23);
            table.forward(&(0..300).map(sentence).collect())
        };
        let output = conv.forward(&Matching::dot().forward(&side(2), &side(5))).cells();
        let (gradients, names) = (output.clone().square().sum().backward(), source.finish().unwrap());
        (values(output), names.gradients(&(table, conv), &gradients))
    });
    assert_close("output", &actual.0, &expected.0);
    assert_gradients_close(&actual.1, &expected.1);
}

#[test]
fn auto_takes_the_adapter_only_if_it_is_a_real_gpu() {
    let [auto, cpu, wgpu] =
        [DeviceChoice::Auto, DeviceChoice::Cpu, DeviceChoice::Wgpu].map(|it| it.open().unwrap());
    let name = wgpu.identity().unwrap().name;
    let is_software = ["llvmpipe", "SwiftShader", "Basic Render"].iter().any(|known| name.contains(known));
    assert_eq!(auto, if is_software { cpu } else { wgpu }, "the adapter is {name}");
}

#[test]
fn a_device_is_chosen_after_the_application_has_used_the_gpu() {
    alone(&[], || {
        let theirs = Tensor::<1>::from_data([1.0, 2.0], &Device::wgpu(DeviceKind::DefaultDevice));
        let ours = Tensor::<1>::from_data([3.0, 5.0], &DeviceChoice::Wgpu.open().unwrap());
        assert_eq!(values(theirs + ours), [4.0, 7.0]);
        auto_takes_the_adapter_only_if_it_is_a_real_gpu();
    });
}

#[test]
#[cfg(target_os = "linux")]
fn without_an_adapter_wgpu_is_refused_and_auto_takes_the_cpu() {
    let folder = tempfile::tempdir().unwrap();
    let absent = folder.path().join("no driver.json");
    let drivers = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"];
    alone(&drivers.map(|name| (name, absent.as_os_str())), || {
        let message = DeviceChoice::Wgpu.open().unwrap_err().to_string();
        assert!(message.contains("`wgpu` is not available") && message.contains("driver"), "{message}");
        assert_eq!(DeviceChoice::Auto.open().unwrap(), DeviceChoice::Cpu.open().unwrap());
    });
}
