//! A model's parameters by name, on the host.

use std::collections::BTreeMap;

use burn::module::{Module, ModuleMapper, ModuleVisitor, Param, ParamId};
use burn::tensor::{DType, Shape, Tensor, TensorData};

use super::course::Course;
use crate::Error;

pub(super) type Named = BTreeMap<String, TensorData>;

/// One floating-point parameter.
pub(super) struct Parameter {
    pub id: ParamId,
    pub name: String,
    pub shape: Shape,
    /// Its values, flat and without autodiff.
    pub values: Tensor<1>,
}

impl Parameter {
    pub fn all_of<C: Course>(model: &C::Model) -> Vec<Self> {
        let mut list = List { path: Vec::new(), found: Vec::new() };
        model.visit(&mut list);
        let rename = |found: Self| match C::parameter_name(model, found.id) {
            Some(name) => Self { name: name.to_owned(), ..found },
            None => found,
        };
        list.found.into_iter().map(rename).collect()
    }

    /// `flat` under this parameter's name and in its shape.
    pub fn to_host(&self, flat: &Tensor<1>) -> (String, TensorData) {
        // A GPU's data is read at first use, by when training may have overwritten it; so copy it now.
        let data = flat.to_data().convert::<f32>();
        let values = data.as_slice::<f32>().map_or_else(|_| data.iter().collect(), <[f32]>::to_vec);
        (self.name.clone(), TensorData::new(values, self.shape.clone()))
    }

    /// Takes this parameter's entry out of `stored`, flat, of this type and on its device.
    pub fn take_from(&self, stored: &mut Named, dtype: DType) -> Result<Tensor<1>, String> {
        let data =
            stored.remove(&self.name).ok_or_else(|| format!("it lacks the parameter `{}`", self.name))?;
        if *data.shape() != self.shape {
            let (name, found, needed) = (&self.name, data.shape().as_slice(), self.shape.as_slice());
            return Err(format!(
                "its parameter `{name}` has the shape {found:?}, where {needed:?} is needed"
            ));
        }
        let (bytes, _, stored_type) = data.into_parts();
        let flat = TensorData::from_bytes(bytes, [self.shape.num_elements()], stored_type);
        Ok(Tensor::from_data(flat, (&self.values.device(), dtype)))
    }
}

/// A checkpoint would keep only one of two parameters that share a name.
pub(super) fn require_distinct_names<C: Course>(model: &C::Model) -> Result<(), Error> {
    let mut ids = BTreeMap::new();
    for Parameter { id, name, .. } in Parameter::all_of::<C>(model) {
        if *ids.entry(name.clone()).or_insert(id) != id {
            return Err(Error::Model { cause: format!("has two parameters named `{name}`") });
        }
    }
    Ok(())
}

pub(super) fn weights_of<C: Course>(model: &C::Model) -> Named {
    Parameter::all_of::<C>(model).iter().map(|parameter| parameter.to_host(&parameter.values)).collect()
}

/// `model` with these weights, which must be exactly its own by name and shape. It has no autodiff.
pub(super) fn with_weights<C: Course>(model: &C::Model, mut weights: Named) -> Result<C::Model, String> {
    let take = |parameter: &Parameter| {
        Ok((parameter.id, parameter.take_from(&mut weights, parameter.values.dtype())?))
    };
    let values = Parameter::all_of::<C>(model).iter().map(take).collect::<Result<_, String>>()?;
    match weights.into_keys().next() {
        Some(name) => Err(format!("its parameter `{name}` belongs to no layer of this model")),
        None => Ok(model.valid().map(&mut Replace(values))),
    }
}

/// `latest` with each weight moved `share` of the way to that of `earlier`. It has no autodiff.
pub(super) fn blend<C: Course>(earlier: &C::Model, latest: &C::Model, share: f64) -> C::Model {
    let pairs = Parameter::all_of::<C>(earlier).into_iter().zip(Parameter::all_of::<C>(latest));
    let between =
        |(old, new): (Parameter, Parameter)| (new.id, (old.values - new.values.clone()) * share + new.values);
    latest.valid().map(&mut Replace(pairs.map(between).collect()))
}

struct List {
    path: Vec<String>,
    found: Vec<Parameter>,
}

impl ModuleVisitor for List {
    fn enter_module(&mut self, name: &str, _: &str) {
        self.path.push(name.to_owned());
    }

    fn exit_module(&mut self, _: &str, _: &str) {
        self.path.pop();
    }

    fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
        let (values, name) = (param.val().inner(), self.path.join("."));
        let shape = values.shape();
        self.found.push(Parameter {
            id: param.id,
            name,
            values: values.reshape([shape.num_elements()]),
            shape,
        });
    }
}

struct Replace(BTreeMap<ParamId, Tensor<1>>);

impl ModuleMapper for Replace {
    fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        let Some(values) = self.0.get(&param.id) else { return param };
        param.map(|old| values.clone().reshape(old.shape()))
    }
}
