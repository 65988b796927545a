//! The names of a module's parameters.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use burn::module::{Module, ModuleVisitor, Param, ParamId};
use burn::tensor::{Gradients, Tensor, TensorData};

use crate::Error;

/// The names that a [`ParamSource`](crate::ParamSource) gave. They follow the parameters through training,
/// across devices and through burn's `load_record`, and do not depend on Rust's field names.
#[derive(Debug, Clone, Default)]
pub struct ParamNames {
    /// By the id that each parameter was made with.
    by_id: BTreeMap<ParamId, String>,
    /// By the path of field names, once bound to a module.
    by_place: Option<BTreeMap<String, String>>,
}

impl ParamNames {
    /// Ties the names to the parameters' places in `module`, so that they hold even for a parameter that is
    /// later replaced by a new one. It fails if a parameter of `module` has no name, or a name no parameter.
    pub fn bind(self, module: &impl Module) -> Result<Self, Error> {
        let mut by_place = BTreeMap::new();
        for found in parameters_of(module, None) {
            let Some(name) = self.name_of(&found) else {
                let cause = "was not made by this `ParamSource`, and so has no name".into();
                return Err(Error::Parameter { name: found.place, cause });
            };
            by_place.insert(found.place, name.to_owned());
        }
        if let Some(name) = self.by_id.values().find(|&name| !by_place.values().any(|bound| bound == name)) {
            return Err(Error::Parameter { name: name.clone(), cause: "is not in the module".into() });
        }
        Ok(Self { by_place: Some(by_place), ..self })
    }

    /// The name of the parameter that was made with `id`. burn's `load_record` gives parameters other ids,
    /// which only [`name_in`](Self::name_in) knows.
    pub fn name(&self, id: ParamId) -> Option<&str> {
        self.by_id.get(&id).map(String::as_str)
    }

    /// The name of the parameter that has `id` in `module`.
    pub fn name_in(&self, module: &impl Module, id: ParamId) -> Option<&str> {
        self.name_of(parameters_of(module, None).iter().find(|found| found.id == id)?)
    }

    /// The values of `module`'s named parameters. After [`bind`](Self::bind) none is left out: one that was
    /// added since goes by its path of field names.
    pub fn values(&self, module: &impl Module) -> BTreeMap<String, TensorData> {
        self.collect(module, None)
    }

    /// The gradients of `module`'s named parameters. One that has none is left out.
    pub fn gradients(&self, module: &impl Module, gradients: &Gradients) -> BTreeMap<String, TensorData> {
        self.collect(module, Some(gradients))
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        self.by_id.values().any(|taken| taken == name)
    }

    pub(super) fn give<const D: usize>(&mut self, name: &str, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        self.by_id.insert(param.id, name.to_owned());
        remember_id(param)
    }

    fn name_of(&self, found: &Found) -> Option<&str> {
        self.name(found.first_id).or_else(|| self.by_place.as_ref()?.get(&found.place).map(String::as_str))
    }

    fn collect(&self, module: &impl Module, gradients: Option<&Gradients>) -> BTreeMap<String, TensorData> {
        let read = |found: Found| {
            let name = self.name_of(&found).or(self.by_place.is_some().then_some(&found.place))?.to_owned();
            // A GPU's data is read at first use, by when training may have overwritten it; so read it now.
            let data = found.read?();
            Some((name, TensorData::new(data.iter::<f32>().collect(), data.shape().clone())))
        };
        parameters_of(module, gradients).into_iter().filter_map(read).collect()
    }
}

thread_local! {
    /// Where a parameter's save hook leaves the id that the parameter was made with.
    static FIRST_ID: Cell<Option<ParamId>> = const { Cell::new(None) };
}

/// Loading a record replaces a parameter's id and values, and keeps only its hooks. So a hook holds the id.
fn remember_id<const D: usize>(param: Param<Tensor<D>>) -> Param<Tensor<D>> {
    let id = param.id;
    param.save_mapper(move |tensor| {
        FIRST_ID.set(Some(id));
        tensor
    })
}

/// The id that [`remember_id`] saw, or else the present one.
fn first_id<const D: usize>(param: &Param<Tensor<D>>) -> ParamId {
    FIRST_ID.set(None);
    param.transform_for_save();
    FIRST_ID.take().unwrap_or(param.id)
}

/// One floating-point parameter of a module.
struct Found {
    id: ParamId,
    first_id: ParamId,
    place: String,
    /// Reads its values, or its gradient if that was asked for.
    read: Option<Box<dyn FnOnce() -> TensorData>>,
}

fn parameters_of(module: &impl Module, gradients: Option<&Gradients>) -> Vec<Found> {
    let mut list = List { gradients, path: Vec::new(), found: Vec::new() };
    module.visit(&mut list);
    // A copy that was given an id of its own has the original's hook, and must not take its name.
    let present: BTreeSet<ParamId> = list.found.iter().map(|found| found.id).collect();
    for found in list.found.iter_mut().filter(|found| present.contains(&found.first_id)) {
        found.first_id = found.id;
    }
    list.found
}

struct List<'a> {
    gradients: Option<&'a Gradients>,
    path: Vec<String>,
    found: Vec<Found>,
}

impl ModuleVisitor for List<'_> {
    fn enter_module(&mut self, name: &str, _: &str) {
        self.path.push(name.to_owned());
    }

    fn exit_module(&mut self, _: &str, _: &str) {
        self.path.pop();
    }

    fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
        let tensor = self.gradients.map_or(Some(param.val()), |gradients| param.val().grad(gradients));
        let read = tensor.map(|tensor| Box::new(move || tensor.into_data()) as Box<_>);
        self.found.push(Found { id: param.id, first_id: first_id(param), place: self.path.join("."), read });
    }
}
