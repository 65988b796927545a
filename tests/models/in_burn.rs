//! Our modules among burn's own tools. Its optimizers, `Learner` and `fusion` are in `.ci/burn-user`.

use std::ffi::OsStr;
use std::process::Command;

use attn_cnn::{
    Acnn, AcnnConfig, Adam, Conv, ConvConfig, Dense, DenseConfig, Embedding, EmbeddingConfig, GridConv,
    GridConvConfig, Grids, Init, Kernels, LogLoss, Lstm, LstmConfig, Matching, Moments, ParamNames,
    ParamSource, Pooling, PoolingConfig, PoolingKind, Reason, Sequences,
};
use burn::config::Config;
use burn::module::{Module, ModuleMapper, Param, ParamId};
use burn::nn::LinearConfig;
use burn::store::ModuleRecord;
use burn::tensor::{DType, Device, FloatDType, Tensor};

use crate::support::{Backend, assert_all_close, assert_close, assert_within, values};

/// Runs the calling test again in a process of its own, and `body` only there. A process has one adapter, one
/// cache of shaders, one logger, one generator, and one default precision for each device.
pub fn alone(environment: &[(&str, &OsStr)], body: impl FnOnce()) {
    const MARK: &str = "PAPERLENS_TEST_IS_ALONE";
    if std::env::var_os(MARK).is_some() {
        return body();
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]).env(MARK, "1");
    let output = command.envs(environment.iter().copied()).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && text.contains("1 passed"), "{text}");
}

/// A model that has each of the layers.
#[derive(Module, Debug)]
pub struct EveryLayer {
    words: Embedding,
    places: Param<Tensor<1>>,
    acnn: Acnn,
    conv: Conv,
    lstm: Lstm,
    mean: Pooling,
    grid: GridConv,
    head: Dense,
    #[module(skip)]
    kernels: Kernels,
}

impl EveryLayer {
    pub fn new(seed: u64, device: &Device, kernels: Kernels) -> (Self, ParamNames) {
        let mut source = ParamSource::seeded(seed, device);
        let model = Self::build(&mut source, kernels).unwrap();
        (model, source.finish().unwrap())
    }

    fn build(source: &mut ParamSource, kernels: Kernels) -> Result<Self, attn_cnn::Error> {
        let words = EmbeddingConfig::new(9, 4).with_init(Init::Normal(0.5)).build("words", source)?;
        // The cosine must survive a zero vector.
        let without_first =
            |table: Tensor<2>| table.detach().set_require_grad(false).slice_fill(0..1, 0.0).require_grad();
        let mut words = words.with_kernels(kernels);
        words.weight = words.weight.map(without_first);
        let lstm = LstmConfig::new(4, 2).with_bidirectional(true);
        let mean = PoolingConfig::new(4).with_kind(PoolingKind::Mean);
        Ok(Self {
            words,
            places: source.param("places", [2], Init::FanIn(2))?,
            acnn: AcnnConfig::new(4, 4).build("acnn", source)?.with_kernels(kernels),
            conv: ConvConfig::new(4, 4, 2).build("conv", source)?.with_kernels(kernels),
            lstm: lstm.build("lstm", source)?.with_kernels(kernels),
            mean: mean.build("mean", source)?.with_kernels(kernels),
            grid: GridConvConfig::new(2, 4, 3, [1, 1]).build("grid", source)?.with_kernels(kernels),
            head: DenseConfig::new(4, 2).build("head", source)?.with_kernels(kernels),
            kernels,
        })
    }

    /// That of three fixed examples. Word 8 is in none.
    pub fn loss(&self) -> Tensor<1> {
        let left: Sequences<u32> = [vec![1, 2, 3, 4], vec![5, 0], vec![]].into_iter().collect();
        let right: Sequences<u32> = [[1, 6], [7, 5], [2, 2]].into_iter().collect();
        let [lefts, rights] = [&left, &right].map(|ids| self.words.forward(ids));
        let cosines = Matching::cosine().with_kernels(self.kernels).forward(&lefts, &rights);
        let grids = cosines.stack(Grids::exact_matches(&left, &right, &lefts.device()));
        let features = self.acnn.forward(&lefts)
            + self.conv.forward(&lefts).sum()
            + self.mean.forward(&self.lstm.states(&lefts))
            + rights.weighted_sum(self.places.val())
            + self.grid.forward(&grids).cells();
        let truth = [1.0, 0.0, 0.0, 1.0, 1.0, 0.0];
        LogLoss::default().with_kernels(self.kernels).forward(self.head.forward(features), &truth)
    }

    /// The model after some updates, and the loss before each.
    pub fn trained(mut self, steps: usize) -> (Self, Vec<f32>) {
        let mut adam = Adam::new(0.05, 5.0).with_kernels(self.kernels);
        let mut losses = Vec::new();
        for _ in 0..steps {
            let loss = self.loss();
            self = adam.step(self, loss.backward()).0;
            losses.extend(values(loss));
        }
        (self, losses)
    }
}

fn through_bytes(model: impl Module) -> ModuleRecord {
    ModuleRecord::from_bytes(model.into_record().into_bytes().unwrap()).unwrap()
}

fn names_survive_a_record(backend: Backend) {
    let new = |seed| EveryLayer::new(seed, &backend.device(), backend.kernels());
    let (saved, saved_names) = new(1);
    let (fresh, unbound) = new(2);
    let bound = unbound.clone().bind(&fresh).unwrap();
    let loaded = fresh.load_record(through_bytes(saved.clone()));
    assert_eq!(values(loaded.loss()), values(saved.loss()));
    let gradients = saved_names.gradients(&saved, &saved.loss().backward());
    assert_eq!(gradients.len(), 19);
    for names in [bound, unbound] {
        assert_eq!(names.values(&loaded.valid()), saved_names.values(&saved));
        assert_eq!(Vec::from_iter(names.values(&loaded.head).into_keys()), ["head.bias", "head.weight"]);
        assert_all_close("gradients", &names.gradients(&loaded, &loaded.loss().backward()), &gradients);
        assert_eq!(names.name_in(&loaded, loaded.conv.bias.id), Some("conv.bias"));
    }
}

fn a_model_moves_and_forks(backend: Backend) {
    let (model, names) = EveryLayer::new(0, &Backend::Fused.device(), backend.kernels());
    let moved = model.valid().to_device(&backend.device().without_autodiff());
    assert_close("loss", &values(moved.loss()), &values(model.loss()));
    assert_eq!(names.values(&moved), names.values(&model));
    let forked = model.clone().fork(&backend.device());
    assert_close("losses", &forked.trained(3).1, &model.trained(3).1);
}

fn checkpointing_changes_no_step(backend: Backend) {
    let train = |device| EveryLayer::new(0, &device, backend.kernels()).0.trained(3);
    let (model, losses) = train(backend.device().gradient_checkpointing());
    assert_close("losses", &losses, &train(backend.device()).1);
    assert_eq!(
        model.loss().gradient_checkpointing_strategy(),
        backend.device().gradient_checkpointing().gradient_checkpointing_strategy()
    );
}

struct Cast(DType);

impl ModuleMapper for Cast {
    fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        param.map(|values| values.inner().cast(self.0).autodiff().require_grad())
    }
}

fn half_precision_trains(backend: Backend) {
    let (model, names) = EveryLayer::new(0, &backend.device(), backend.kernels());
    let expected = model.clone().trained(8).1;
    assert!(expected[7] < 0.5 * expected[0], "{expected:?}");
    for dtype in [DType::F16, DType::BF16].into_iter().filter(|&dtype| backend.device().supports_dtype(dtype))
    {
        let (half, losses) = model.clone().map(&mut Cast(dtype)).trained(8);
        assert_within(dtype.name(), &losses, &expected, 0.1 * expected[0]);
        assert_eq!(half.words.weight.dtype(), dtype);
        assert!(names.values(&half).values().all(|data| data.iter::<f32>().all(f32::is_finite)));
    }
}

fn log_loss_by_hand(backend: Backend) {
    let logits = [[1.0f32, 2.0, 5.0].map(f32::ln), [7.0; 3]];
    let logits = Tensor::<2>::from_data(logits, &backend.device()).require_grad();
    let log_loss = LogLoss::default().with_kernels(backend.kernels());
    let loss = log_loss.forward(logits.clone(), &[0.0, 2.0, 0.0, 1.0, 0.0, 0.5]);
    // The probabilities are 1/8, 2/8 and 5/8, and then thirds.
    assert_close(
        "gradient",
        &values(logits.grad(&loss.backward()).unwrap()),
        &[0.25, -1.5, 1.25, -0.5, 0.5, 0.0],
    );
    assert_close("loss", &values(loss), &[2.0 * 4f32.ln() + 1.5 * 3f32.ln()]);
}

on_each_backend!(
    names_survive_a_record,
    a_model_moves_and_forks,
    checkpointing_changes_no_step,
    half_precision_trains,
    log_loss_by_hand,
);

/// Adam's first step moves a value by the learning rate, however small its gradient. In `f16` the square of this
/// one is 0, and so is Adam's epsilon.
#[test]
fn adam_keeps_wide_moments_and_takes_them_back_in_any_precision() {
    let device = Backend::Fused.device();
    let half = |values: [f32; 3]| Tensor::<1>::from_data(values, (&device, DType::F16));
    let step = |adam: &mut Adam, param: Param<Tensor<1>>| {
        let gradients = (param.val() * half([1e-4, 0.0, -2.0])).sum().backward();
        adam.step(param, gradients).0
    };
    let mut adam = Adam::new(0.25, f64::INFINITY);
    let param = step(&mut adam, Param::from_tensor(half([1.0; 3])));
    assert_eq!(values(param.val()), [0.75, 1.0, 1.25]);

    let Moments { steps, mean, square } = adam.moments(param.id).unwrap().clone();
    assert_eq!([mean.dtype(), square.dtype()], [DType::F32; 2]);
    let mut resumed = Adam::new(0.25, f64::INFINITY);
    resumed.set_moments(
        param.id,
        Moments { steps, mean: mean.cast(DType::BF16), square: square.cast(DType::F64) },
    );
    assert_within("values", &values(step(&mut resumed, param).val()), &[0.5, 1.0, 1.5], 2e-3);
}

#[test]
fn bound_names_drop_no_parameter() {
    let device = Backend::Fused.device();
    let mut source = ParamSource::seeded(0, &device);
    let mut dense = DenseConfig::new(2, 1).build("dense", &mut source).unwrap();
    let names = source.finish().unwrap();
    let foreign = LinearConfig::new(2, 1).init(&device);

    let unnamed = names.clone().bind(&(dense.clone(), foreign.clone())).unwrap_err().to_string();
    assert_eq!(unnamed, "parameter `1.weight` was not made by this `ParamSource`, and so has no name");
    let absent = names.clone().bind(&dense.weight).unwrap_err().to_string();
    assert_eq!(absent, "parameter `dense.bias` is not in the module");
    assert_eq!(names.values(&(dense.clone(), foreign.clone())).len(), 2);

    let mut copy = dense.bias.clone().map(|bias| bias + 1.0);
    copy.id = ParamId::new();
    assert_eq!(names.values(&(dense.clone(), copy)), names.values(&dense));

    let bound = names.bind(&(dense.clone(), None::<burn::nn::Linear>)).unwrap();
    dense.bias = Param::from_data([7.0], &device);
    let all = bound.values(&(dense, Some(foreign)));
    assert_eq!(Vec::from_iter(all.keys()), ["1.bias", "1.weight", "dense.bias", "dense.weight"]);
    assert_eq!(all["dense.bias"], [7.0f32].into());
}

#[derive(Config, Debug, PartialEq)]
struct TheirConfig {
    words: EmbeddingConfig,
    #[config(default = "AcnnConfig::new(4, 3)")]
    acnn: AcnnConfig,
    lstm: Option<LstmConfig>,
    others: (ConvConfig, PoolingConfig, GridConvConfig, DenseConfig),
    kernels: Kernels,
}

#[test]
fn settings_sit_in_a_burn_config() {
    let others = (
        ConvConfig::new(1, 2, 3).with_width(5),
        PoolingConfig::new(4).with_kind(PoolingKind::Max),
        GridConvConfig::new(1, 2, 3, [4, 5]).with_pooled([6, 7]),
        DenseConfig::new(1, 2).with_outputs(8),
    );
    assert_eq!((others.0.width, others.2.pooled, others.3.outputs), (5, [6, 7], 8));
    let config =
        TheirConfig::new(EmbeddingConfig::new(9, 4).with_init(Init::FanIn(4)), others, Kernels::Portable)
            .with_lstm(Some(LstmConfig::new(4, 2).with_bidirectional(true)));
    assert_eq!(TheirConfig::load_binary(config.to_string().as_bytes()).unwrap(), config);

    assert_eq!(AcnnConfig::load_binary(br#"{"inputs": 4, "filters": 3}"#).unwrap(), config.acnn);
    let mistyped = AcnnConfig::load_binary(br#"{"inputs": 4, "filters": 3, "width": [2]}"#).unwrap_err();
    assert!(mistyped.to_string().contains("unknown field `width`"), "{mistyped}");
}

#[test]
fn layers_from_burns_generator_differ_and_repeat_with_its_seed() {
    alone(&[], || {
        let device = Backend::Fused.device();
        let two_layers = |seed| {
            device.seed(seed);
            [(); 2].map(|()| values(DenseConfig::new(4, 3).init_random(&device).unwrap().weight.val()))
        };
        let first = two_layers(1);
        assert_ne!(first[0], first[1]);
        assert_ne!(first, two_layers(2));
        assert_eq!(first, two_layers(1));
    });
}

#[test]
fn in_use_says_whether_the_kernels_run() {
    assert_eq!(Kernels::in_use(&Backend::Fused.device().gradient_checkpointing()), Ok(()));
    #[cfg(feature = "wgpu")]
    assert_eq!(Kernels::in_use(&Backend::Wgpu.device()), Ok(()));
    #[cfg(feature = "ndarray")]
    {
        let reason = Kernels::in_use(&Backend::NdArray.device()).unwrap_err();
        assert!(
            matches!(reason, Reason::Backend { .. }) && reason.to_string().contains("NdArray"),
            "{reason}"
        );
    }
}

#[test]
fn a_device_in_half_precision_trains_on_the_portable_path() {
    alone(&[], || {
        let mut device = Device::flex();
        device.configure(FloatDType::F16).unwrap();
        let reason = Kernels::in_use(&device).unwrap_err();
        assert!(matches!(reason, Reason::Precision { dtype: DType::F16, .. }));
        assert_eq!(reason.to_string(), "the kernels compute in f32, but the device's tensors are f16");
        let losses = EveryLayer::new(0, &device.autodiff(), Kernels::Auto).0.trained(8).1;
        assert!(losses[7] < 0.5 * losses[0], "{losses:?}");
    });
}
