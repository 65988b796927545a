//! MHCNN as a burn module. Deriving would put `network.` before every path, and orphan burn's records of it.

use std::fmt;

use burn::module::{
    Content, Devices, Module, ModuleDisplay, ModuleDisplayDefault, ModuleMapper, ModuleVisitor,
};
use burn::tensor::Device;

use super::model::Mhcnn;

impl Module for Mhcnn {
    fn collect_devices(&self, devices: Devices) -> Devices {
        self.network.collect_devices(devices)
    }

    fn fork(self, device: &Device) -> Self {
        Self { network: self.network.fork(device), ..self }
    }

    fn to_device(self, device: &Device) -> Self {
        Self { network: self.network.to_device(device), ..self }
    }

    fn train(self) -> Self {
        Self { network: self.network.train(), ..self }
    }

    fn valid(&self) -> Self {
        Self { network: self.network.valid(), ..self.clone() }
    }

    fn materialize(self) -> Self {
        Self { network: self.network.materialize(), ..self }
    }

    fn visit<Visitor: ModuleVisitor>(&self, visitor: &mut Visitor) {
        self.network.visit(visitor);
    }

    fn map<Mapper: ModuleMapper>(self, mapper: &mut Mapper) -> Self {
        Self { network: self.network.map(mapper), ..self }
    }
}

impl ModuleDisplayDefault for Mhcnn {
    fn content(&self, content: Content) -> Option<Content> {
        content.set_top_level_type("Mhcnn").add("network", &self.network).optional()
    }

    fn num_params(&self) -> usize {
        Module::num_params(self)
    }
}

impl ModuleDisplay for Mhcnn {}

impl fmt::Display for Mhcnn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.format(Default::default()))
    }
}
