//! What the host asks of a GPU: shaders to compile, launches, memory, and reads over the bus.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use attn_cnn::{AcnnConfig, EmbeddingConfig, Kernels, Sequences};
use burn::backend::DispatchDevice;
use burn::tensor::{Device, Tensor};
use cubecl::MemoryScope;
use cubecl::client::Client;
use matchpyramid::{MatchPyramid, MatchPyramidConfig, Similarity};
use paper_corpus::Section;
use paper_train::{Adam, BufferLimit, Classifier, Noise};
use serde_json::json;

use crate::in_burn::{EveryLayer, alone};
use crate::support::papers::{FLAT_KINDS, Model, corpus, flat, flat_config, labels, mhcnn, mhcnn_config};
use crate::support::{Backend, values};

/// The shaders compiled so far, as CubeCL logs them.
struct Shaders(Mutex<Vec<String>>);

static SHADERS: Shaders = Shaders(Mutex::new(Vec::new()));
/// The launches so far, as wgpu logs them.
static LAUNCHES: AtomicUsize = AtomicUsize::new(0);

impl log::Log for Shaders {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("cubecl_wgpu")
    }

    fn log(&self, record: &log::Record) {
        if record.target().starts_with("wgpu_core")
            && record.args().to_string().starts_with("ComputePass::dispatch")
        {
            LAUNCHES.fetch_add(1, Ordering::SeqCst);
        }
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

fn client_of(device: &Device) -> Client {
    let device = device.clone().without_autodiff();
    let DispatchDevice::Cube(device) = device.as_dispatch() else { panic!("{device:?} is no GPU") };
    device.client()
}

/// Every read passes through a staging buffer, and CubeCL keeps those.
fn has_read_back(device: &Device) -> bool {
    let report = client_of(device).memory_report(MemoryScope::Device);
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

/// The batch is smaller than the standard one, but has its sizes and so its launches.
#[test]
fn the_acnn_takes_nineteen_launches_with_its_backward_pass() {
    alone(&[], || {
        log_shaders();
        let device = Backend::Wgpu.device();
        let table = EmbeddingConfig::new(500, 128).init(0, &device).unwrap();
        let acnn = AcnnConfig::new(128, 128).init(0, &device).unwrap();
        let ids = Sequences::from_iter((0..40).map(|sentence| (0..20).map(move |at| sentence * at % 97)));
        let launches = |forward: &dyn Fn() -> Tensor<2>| {
            device.sync().unwrap();
            LAUNCHES.store(0, Ordering::SeqCst);
            forward().square().sum().backward();
            device.sync().unwrap();
            LAUNCHES.load(Ordering::SeqCst)
        };
        let leaf = Tensor::<2>::ones([40, 128], &device).require_grad();
        let of_the_loss = launches(&|| leaf.clone());
        assert_eq!(launches(&|| acnn.forward(&table.forward(&ids))) - of_the_loss, 19);
    });
}

/// The backward pass adds at most as much again as the forward pass leaves.
#[test]
fn a_part_of_a_batch_keeps_within_the_memory_for_a_pass() {
    alone(&[], || {
        const BUDGET: usize = 2 << 20;
        let papers = corpus(32, 12, 40, 0);
        let mut config = mhcnn_config(json!({}));
        config.filters = 32;
        config.widths = vec![2, 3, 4];
        let model = mhcnn(Backend::Wgpu, &config, &papers, 0);
        let examples = model.read(&papers);
        let batch = Vec::from_iter(&examples);
        let device = Backend::Wgpu.device();
        let in_use = || {
            device.sync().unwrap();
            let report = client_of(&device).memory_report(MemoryScope::Device);
            report.streams.iter().map(|stream| stream.pools.usage().bytes_in_use as usize).sum::<usize>()
        };
        let held = |part: &[&_]| {
            let before = in_use();
            let noise = &mut Noise::new(0, 0);
            let loss = model.loss(&model.batch(part, noise), &labels(&papers)[..part.len()], noise);
            let held = in_use() - before;
            loss.backward();
            held
        };
        assert!(held(&batch) > BUDGET);
        for part in BufferLimit::for_pass(BUDGET).split(&model, &batch) {
            assert!(held(part) <= BUDGET / 2, "{} papers hold {} bytes", part.len(), held(part));
        }
    });
}
