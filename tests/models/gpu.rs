//! What only wgpu has: an adapter to choose, shaders to compile, and a bus to read over.

use std::path::Path;
use std::sync::Mutex;

use attn_cnn::{EmbeddingConfig, GridConvConfig, Kernels, Matching, ParamSource};
use burn::backend::DispatchDevice;
use burn::tensor::{Device, DeviceKind, Tensor};
use cubecl::MemoryScope;
use matchpyramid::{MatchPyramid, MatchPyramidConfig, Similarity};
use paper_corpus::Section;
use paper_train::{Adam, Classifier, DeviceChoice, Noise, cross_entropy};
use serde_json::json;

use crate::in_burn::{EveryLayer, alone};
use crate::support::layer::{Case, Form, Kind, POOLINGS, every_kind, large};
use crate::support::papers::{FLAT_KINDS, Model, corpus, flat, flat_config, mhcnn, mhcnn_config};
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

/// The shaders compiled so far, as CubeCL logs them.
struct Shaders(Mutex<Vec<String>>);

static SHADERS: Shaders = Shaders(Mutex::new(Vec::new()));

impl log::Log for Shaders {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("cubecl_wgpu")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata())
            && let Some((_, rest)) = record.args().to_string().split_once("compiling WGSL module `")
            && let Some((name, _hash)) = rest.split('`').next().and_then(|entry| entry.rsplit_once('_'))
        {
            self.0.lock().unwrap().push(name.to_owned());
        }
    }

    fn flush(&self) {}
}

fn log_shaders() {
    log::set_logger(&SHADERS).unwrap();
    log::set_max_level(log::LevelFilter::Trace);
}

/// The names of the kernels that the source files under `path` can launch.
fn kernels_in(path: &Path) -> Vec<String> {
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| kernels_in(&entry.unwrap().path())).collect();
    }
    let source = std::fs::read_to_string(path).unwrap();
    let name = |rest: &str| rest.split_once("fn ").unwrap().1.split(['(', '<']).next().unwrap().to_owned();
    source.split("#[cube(launch").skip(1).map(name).collect()
}

#[test]
#[cfg_attr(feature = "vulkan", ignore = "CubeCL logs only WGSL shaders")]
fn our_shaders_run_under_checkpointing_and_never_under_portable() {
    alone(&[], || {
        log_shaders();
        let all = kernels_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/attn-cnn/src/kernels/gpu"));
        let ours_in_a_step = |device: Device, kernels| {
            EveryLayer::new(0, &device, kernels).0.trained(1);
            device.sync().unwrap();
            let compiled = std::mem::take(&mut *SHADERS.0.lock().unwrap());
            Vec::from_iter(all.iter().filter(|name| compiled.contains(name)))
        };
        assert_eq!(ours_in_a_step(Backend::Wgpu.device(), Kernels::Portable), Vec::<&String>::new());
        let ours = ours_in_a_step(Backend::Wgpu.device().gradient_checkpointing(), Kernels::Auto);
        for name in ["attend", "run_backward", "weigh", "compare", "find_maxima", "sum_losses", "step"] {
            assert!(ours.iter().any(|&found| found == name), "{name} is not among {ours:?}");
        }
    });
}

/// Every read passes through a staging buffer, and CubeCL keeps those.
fn has_read_back(device: &Device) -> bool {
    let device = device.clone().without_autodiff();
    let DispatchDevice::Cube(device) = device.as_dispatch() else { panic!("{device:?} is no GPU") };
    let report = device.client().memory_report(MemoryScope::Device);
    let mut pools = report.streams.iter().flat_map(|stream| &stream.auxiliary);
    pools.any(|pool| pool.name.contains("Staging") && pool.pools.usage().bytes_reserved > 0)
}

/// Trains on batches of many sizes. Only the first may compile, and none may read.
///
/// No tensor that burn's element-wise kernels see has under 1,024 values: below that they have a few variants.
fn stays_on_the_device<M: Classifier>(what: &str, mut model: M, examples: &[M::Example]) {
    let (device, mut adam) = (Backend::Wgpu.device(), Adam::new(0.01, 5.0));
    for (step, size) in [32, 19, 16, 64, 33, 71].into_iter().enumerate() {
        let (batch, noise) = (Vec::from_iter(&examples[step..step + size]), &mut Noise::new(0, step as u64));
        let labels = Vec::from_iter((0..size).map(|index| index % 2 == 0));
        let loss = model.loss(&model.batch(&batch, noise), &labels, noise);
        model = adam.step(model, loss.backward()).0;
        device.sync().unwrap();
        let compiled = std::mem::take(&mut *SHADERS.0.lock().unwrap());
        assert!(step == 0 || compiled.is_empty(), "{what}: a batch of {size} compiled {compiled:?}");
        assert!(!has_read_back(&device), "{what}: a batch of {size} read back");
    }
}

#[test]
#[cfg_attr(feature = "vulkan", ignore = "CubeCL logs only WGSL shaders")]
fn training_reads_nothing_back_and_compiles_only_in_its_first_step() {
    alone(&[], || {
        log_shaders();
        let (papers, device) = (corpus(80, 4, 40, 0), Backend::Wgpu.device());

        let noise =
            json!({"dropout": 0.5, "word_dropout": 0.1, "sentence_dropout": 0.1, "sentence_loss": 1.0});
        let mut config = mhcnn_config(noise);
        (config.embedding, config.filters, config.widths) = (8, 32, vec![2, 3]);
        let model = mhcnn(Backend::Wgpu, &config, &papers, 0);
        stays_on_the_device("MHCNN", model.clone(), &model.read(&papers));

        for kind in FLAT_KINDS {
            let config = flat_config(kind, json!({"filters": 64, "hidden": 64, "max_tokens": 40}));
            let model = flat(Backend::Wgpu, &config, &papers, 0);
            stays_on_the_device(&format!("{kind:?}"), model.clone(), &model.read(&papers));
        }

        let texts = Vec::from_iter(
            papers
                .iter()
                .map(|paper| [Section::Title, Section::Methods].map(|at| paper.section(at).join(" "))),
        );
        let pairs = Vec::from_iter(texts.iter().map(|[left, right]| (left.as_str(), right.as_str())));
        let both = MatchPyramidConfig::pang().with_similarities([Similarity::Cosine, Similarity::Exact]);
        for config in [MatchPyramidConfig::iiith(), MatchPyramidConfig::pang(), both] {
            let model = MatchPyramid::new(&config, &pairs, 0, &device).unwrap();
            let examples = Vec::from_iter(pairs.iter().map(|(left, right)| model.encode(left, right)));
            stays_on_the_device("MatchPyramid", model, &examples);
        }

        // Both probes do notice what they look for.
        assert_eq!(values(Tensor::<1>::zeros([2], &device).cos()), [1.0; 2]);
        assert!(has_read_back(&device) && !SHADERS.0.lock().unwrap().is_empty());
    });
}
